package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.page.PageContent;
import dev.millrace.runtime.page.PageServer;
import dev.millrace.runtime.page.RecentErrors;
import dev.millrace.runtime.worker.LocalJob;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The live view of {@code millrace run}, which follows the job through its edits. */
final class LocalPage implements AutoCloseable {
  private static final int HIGHEST_PORT = 65_535;

  private final RecentErrors errors = new RecentErrors();
  private final PageServer server;
  private volatile @Nullable LocalJob job;

  LocalPage(int port, String name) {
    if (port < 0 || port > HIGHEST_PORT) {
      throw new RefusedException("--ui-port is " + port + ". Give a port up to 65535.");
    }
    try {
      server = new PageServer(port, new PageServer.Subject(name, ""), null, this::content);
    } catch (IOException e) {
      throw new RefusedException(
          "The live view cannot listen on port %d (%s). Give another --ui-port."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  String url() {
    return server.url();
  }

  void follow(LocalJob next) {
    job = next;
  }

  void note(String error) {
    errors.add(error);
  }

  @Override
  public void close() {
    server.close();
  }

  private PageContent content() throws InterruptedException {
    LocalJob now = job;
    return now == null
        ? new PageContent(State.STARTING, null, null, List.of(), List.of(), List.of())
        : now.page(errors);
  }
}
