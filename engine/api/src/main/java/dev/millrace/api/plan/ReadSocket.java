package dev.millrace.api.plan;

/**
 * Emits the text that a server sends, cut at a delimiter.
 *
 * @param retries how often to connect again after the server has hung up; negative for always
 */
public record ReadSocket(String host, int port, String delimiter, long retries)
    implements Operation {
  @Override
  public String name() {
    return "Socket Stream";
  }

  @Override
  public Object identity() {
    return name();
  }
}
