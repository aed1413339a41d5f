package dev.millrace.benchmarks.workers;

import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One {@code millrace worker} on loopback, driven through its control API. */
public final class WorkerProcess implements AutoCloseable {
  private static final String TOKEN = UUID.randomUUID().toString();
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int port = Processes.freePort();
  private final Process process;

  /**
   * @param launcher the command that stands for {@code millrace}
   * @param arguments all that follows the worker's own identity and ports
   * @param output takes the lines of standard output
   */
  public WorkerProcess(
      List<String> launcher,
      String revision,
      int index,
      List<String> arguments,
      Path log,
      Consumer<String> output)
      throws IOException {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(
        List.of("worker", "--resource=job", "--revision=" + revision, "--index=" + index));
    command.addAll(List.of("--control-port=" + port, "--data-port=0"));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put(ControlApi.TOKEN_VARIABLE, TOKEN);
    process = Processes.start(builder, log, output);
  }

  public Process process() {
    return process;
  }

  /** Null if the worker does not answer. */
  public @Nullable WorkerStatus status() {
    return send(request(ControlApi.STATUS));
  }

  /** Null if the worker does not answer. */
  public @Nullable WorkerStatus post(String path, Object body) {
    return send(request(path).POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body))));
  }

  /** As {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .timeout(Duration.ofSeconds(5))
        .header("Authorization", "Bearer " + TOKEN);
  }

  private static @Nullable WorkerStatus send(HttpRequest.Builder request) {
    try {
      byte[] body = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()).body();
      return Json.read(body, WorkerStatus.class);
    } catch (IOException unanswered) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }
}
