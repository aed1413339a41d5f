package dev.millrace.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Serves the probes and Prometheus' metrics. */
final class HealthServer implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(4);

  HealthServer(InetSocketAddress address, BooleanSupplier ready, Supplier<String> metrics)
      throws IOException {
    server = HttpServer.create(address, 0);
    server.createContext("/healthz", exchange -> probe(exchange, true));
    server.createContext("/readyz", exchange -> probe(exchange, ready.getAsBoolean()));
    server.createContext("/metrics", exchange -> reply(exchange, 200, metrics.get()));
    server.setExecutor(threads);
    server.start();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }

  private static void probe(HttpExchange exchange, boolean good) throws IOException {
    reply(exchange, good ? 200 : 503, good ? "ok\n" : "starting\n");
  }

  private static void reply(HttpExchange exchange, int code, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(code, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
