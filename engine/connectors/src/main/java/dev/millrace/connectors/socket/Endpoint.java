package dev.millrace.connectors.socket;

import dev.millrace.runtime.bytes.Bytes;

/**
 * A server, and what ends each record that it sends.
 *
 * @param retries how often to connect again after the server has hung up; negative for always
 */
record Endpoint(String host, int port, Bytes delimiter, long retries) {
  static final int HIGHEST_PORT = 65_535;

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
