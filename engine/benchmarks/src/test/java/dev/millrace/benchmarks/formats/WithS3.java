package dev.millrace.benchmarks.formats;

import dev.millrace.testservers.S3Server;

/** Runs a command beside an S3 server, which it finds in the usual AWS variables. */
public final class WithS3 {
  private WithS3() {}

  public static void main(String[] command) throws Exception {
    int status;
    try (S3Server server = S3Server.start()) {
      ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
      builder.environment().putAll(server.environment());
      status = builder.start().waitFor();
    }
    System.exit(status);
  }
}
