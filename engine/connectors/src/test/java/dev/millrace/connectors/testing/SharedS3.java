package dev.millrace.connectors.testing;

import dev.millrace.testservers.S3Server;

/**
 * One S3 server for all tests, since a new one takes 15 s to its first write. Ends with the JVM.
 */
public final class SharedS3 {
  private static S3Server server;

  private SharedS3() {}

  public static synchronized S3Server server() {
    if (server == null) {
      server = S3Server.start();
    }
    return server;
  }
}
