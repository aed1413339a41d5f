package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.coordinator.JobSetup;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.network.Token;
import dev.millrace.runtime.page.PageContent;
import dev.millrace.runtime.state.StateOptions;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;

/** A worker on loopback ports, run by a thread and driven through its control API. */
final class TestWorker implements AutoCloseable {
  static final String TOKEN = "the-token";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Worker worker;
  private final Thread thread;

  TestWorker(Storage storage, JobGraph graph, String revision, int index) throws IOException {
    JobSettings settings =
        new JobSettings(1, 16, Duration.ofMillis(50), 3, null, StateOptions.DEFAULT);
    JobSetup setup = new JobSetup(graph, settings, 1, storage, true);
    worker =
        new Worker(
            new WorkerIdentity("uid", revision, index, "127.0.0.1", 0, 0, new Token(TOKEN)),
            storage,
            location -> new FileStorage(Path.of(location)));
    thread =
        new Thread(
            () -> {
              try {
                worker.run(() -> setup, () -> new CountingJob(1).graph(""), System.out);
              } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    thread.start();
  }

  WorkerStatus status() throws Exception {
    return Json.read(call(ControlApi.STATUS, null, TOKEN).body(), WorkerStatus.class);
  }

  PageContent page() throws InterruptedException {
    return worker.page();
  }

  /** Posts a request that expects the current assignment, and returns the HTTP status. */
  int move(String path, String revision, int parallelism) throws Exception {
    var current = status().job().assignment();
    long expected = current == null ? 0 : current.number();
    return call(path, new AssignRequest(expected, revision, parallelism, "Test", 0, false), TOKEN)
        .statusCode();
  }

  int post(String path, Object body) throws Exception {
    return call(path, body, TOKEN).statusCode();
  }

  HttpResponse<byte[]> call(String path, Object body, String token) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + worker.controlPort() + path));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body)));
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
  }

  @Override
  public void close() throws InterruptedException {
    if (thread.isAlive()) {
      thread.interrupt();
      thread.join();
      worker.close();
    }
  }
}
