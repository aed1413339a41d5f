package dev.millrace.connectors.kafka.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether a broker expects TLS. Kafka's own client, if it is not told so, takes the
 * broker's alert for the length of a 350 MB message, and runs out of memory.
 */
final class TlsProbe {
  private static final int TIMEOUT_MILLIS = 2000;
  private static final int TLS_ALERT = 0x15;

  /** The shortest request there is: ApiVersions in version 0, without a client id. */
  private static final byte[] REQUEST = {0, 0, 0, 10, 0, 18, 0, 0, 0, 0, 0, 0, -1, -1};

  private TlsProbe() {}

  /** Asks the first three servers at most. False if none answers, which the client then reports. */
  static boolean expectsTls(String servers) {
    for (String server : Pattern.compile(",").splitAsStream(servers).limit(3).toList()) {
      try (Socket socket = new Socket()) {
        socket.connect(
            new InetSocketAddress(Utils.getHost(server), Utils.getPort(server)), TIMEOUT_MILLIS);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        socket.getOutputStream().write(REQUEST);
        return socket.getInputStream().read() == TLS_ALERT;
      } catch (IOException e) {
        LoggerFactory.getLogger(TlsProbe.class).debug("{} does not answer", server, e);
      }
    }
    return false;
  }
}
