package dev.millrace.runtime.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.RestoreRequest;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.TakeOverRequest;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.network.Token;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves the {@link ControlApi}. */
final class ControlServer implements AutoCloseable {
  /** What the paths do. Each change returns false if its precondition does not hold. */
  interface Actions {
    WorkerStatus status(@Nullable String problem);

    boolean handOver(AssignRequest request);

    boolean assign(AssignRequest request) throws IOException;

    boolean prepare(PrepareRequest request);

    boolean savepoint(SavepointRequest request);

    boolean restore(RestoreRequest request) throws IOException;

    boolean takeOver(TakeOverRequest request) throws IOException;

    boolean release() throws IOException;

    String metrics();

    @Nullable JobFigures figures() throws InterruptedException;
  }

  private interface Change {
    boolean apply() throws IOException;
  }

  private interface Handler<T> {
    boolean handle(T request) throws IOException;
  }

  private record Reply(int status, String type, byte[] body) {
    static Reply text(int status, String text) {
      return new Reply(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }
  }

  private static final String BEARER = "Bearer ";
  private static final int MAX_BODY_BYTES = 256 << 10;
  private static final int THREADS = 4;

  private final Token token;
  private final Actions actions;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  ControlServer(WorkerIdentity identity, Actions actions) throws IOException {
    this.token = identity.token();
    this.actions = actions;
    // Without a limit, a few silent callers would hold every thread for good.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    server = HttpServer.create(new InetSocketAddress(identity.host(), identity.controlPort()), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = route(exchange);
      exchange.getResponseHeaders().set("Content-Type", reply.type);
      exchange.sendResponseHeaders(reply.status, reply.body.length);
      exchange.getResponseBody().write(reply.body);
    }
  }

  private Reply route(HttpExchange exchange) {
    String call = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    if (call.equals("GET " + ControlApi.HEALTH)) {
      return Reply.text(200, "ok\n");
    }
    if (call.equals("GET " + ControlApi.METRICS)) {
      return Reply.text(200, actions.metrics());
    }
    String credential = exchange.getRequestHeaders().getFirst("Authorization");
    if (credential == null
        || !credential.startsWith(BEARER)
        || !token.matches(credential.substring(BEARER.length()).getBytes(UTF_8))) {
      return Reply.text(401, "Send the job's token as 'Authorization: Bearer TOKEN'.\n");
    }
    return switch (call) {
      case "GET " + ControlApi.STATUS -> change(() -> true);
      case "GET " + ControlApi.FIGURES -> figures();
      case "POST " + ControlApi.RELEASE -> change(actions::release);
      case "POST " + ControlApi.ASSIGN -> post(exchange, AssignRequest.class, actions::assign);
      case "POST " + ControlApi.HANDOVER -> post(exchange, AssignRequest.class, actions::handOver);
      case "POST " + ControlApi.PREPARE -> post(exchange, PrepareRequest.class, actions::prepare);
      case "POST " + ControlApi.SAVEPOINT ->
          post(exchange, SavepointRequest.class, actions::savepoint);
      case "POST " + ControlApi.RESTORE -> post(exchange, RestoreRequest.class, actions::restore);
      case "POST " + ControlApi.TAKE_OVER ->
          post(exchange, TakeOverRequest.class, actions::takeOver);
      default -> Reply.text(404, "This worker has no such call.\n");
    };
  }

  private Reply figures() {
    try {
      JobFigures figures = actions.figures();
      if (figures != null) {
        return new Reply(200, "application/json", Json.write(figures));
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
    return Reply.text(409, "This worker does not coordinate a running job.\n");
  }

  private <T> Reply post(HttpExchange exchange, Class<T> type, Handler<T> handler) {
    T request;
    try {
      request =
          Objects.requireNonNull(
              Json.read(exchange.getRequestBody().readNBytes(MAX_BODY_BYTES), type));
    } catch (IOException | RuntimeException malformed) {
      return Reply.text(400, "The body is not a valid " + type.getSimpleName() + ".\n");
    }
    return change(() -> handler.handle(request));
  }

  private Reply change(Change change) {
    int status;
    String problem = null;
    try {
      status = change.apply() ? 200 : 409;
    } catch (IOException | RuntimeException e) {
      status = 503;
      problem = Failure.of("The job's storage", e).message();
    }
    return new Reply(status, "application/json", Json.write(actions.status(problem)));
  }
}
