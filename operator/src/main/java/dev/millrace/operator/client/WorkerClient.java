package dev.millrace.operator.client;

import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Speaks the {@link ControlApi}. Every call ends within the time-out, and none fails. */
public final class WorkerClient {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerClient.class);

  private final HttpClient http;
  private final int port;
  private final Duration timeout;

  /**
   * @param status null if the worker gave no usable answer
   * @param denied whether it turned the token down
   */
  public record Reply(@Nullable WorkerStatus status, boolean denied) {
    public static final Reply NONE = new Reply(null, false);
  }

  public WorkerClient(int port, Duration timeout) {
    this.port = port;
    this.timeout = timeout;
    this.http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(timeout)
            // Nothing blocks on these, and the default is a thread for each call under way.
            .executor(Executors.newFixedThreadPool(2, WorkerClient::daemon))
            .build();
  }

  public CompletableFuture<Reply> status(String host, String token) {
    return send(request(host, token, ControlApi.STATUS).build());
  }

  public CompletableFuture<Reply> post(String host, String token, String path, Object body) {
    return send(
        request(host, token, path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(body)))
            .build());
  }

  /** Empty unless that worker coordinates a running job. */
  public CompletableFuture<Optional<JobFigures>> figures(String host, String token) {
    return send(
        request(host, token, ControlApi.FIGURES).build(),
        WorkerClient::readFigures,
        Optional.empty());
  }

  private HttpRequest.Builder request(String host, String token, String path) {
    String authority = (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    return HttpRequest.newBuilder(URI.create("http://" + authority + path))
        .timeout(timeout)
        .header("Authorization", "Bearer " + token);
  }

  private CompletableFuture<Reply> send(HttpRequest request) {
    return send(request, WorkerClient::read, Reply.NONE);
  }

  private <T> CompletableFuture<T> send(
      HttpRequest request, Function<HttpResponse<byte[]>, T> reader, T none) {
    CompletableFuture<HttpResponse<byte[]>> exchange =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    // The request's own time-out ends with the headers; this one covers the body too.
    return exchange
        .thenApply(reader)
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            failure -> {
              exchange.cancel(true);
              LOG.debug("No answer from {}: {}", request.uri(), failure.toString());
              return none;
            });
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "worker-calls");
    thread.setDaemon(true);
    return thread;
  }

  private static Optional<JobFigures> readFigures(HttpResponse<byte[]> response) {
    try {
      return response.statusCode() == 200
          ? Optional.of(Json.read(response.body(), JobFigures.class))
          : Optional.empty();
    } catch (IOException e) {
      LOG.warn("{} did not answer with a job's figures", response.uri());
      return Optional.empty();
    }
  }

  private static Reply read(HttpResponse<byte[]> response) {
    int code = response.statusCode();
    // A worker never answers 403, but a proxy in front of a healthy one may.
    if (code == 401) {
      return new Reply(null, true);
    }
    try {
      if (code == 200 || code == 409) {
        return new Reply(Json.read(response.body(), WorkerStatus.class), false);
      }
      LOG.warn("{} answered with status {}", response.uri(), code);
    } catch (IOException e) {
      LOG.warn("{} did not answer with a worker's status", response.uri());
    }
    return Reply.NONE;
  }
}
