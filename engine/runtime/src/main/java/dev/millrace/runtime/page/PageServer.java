package dev.millrace.runtime.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.runtime.network.Token;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the live view on 127.0.0.1. It changes nothing, and measures only when it is asked. */
public final class PageServer implements AutoCloseable {
  /** Gives the job as it is now. */
  public interface Source {
    PageContent content() throws InterruptedException;
  }

  /**
   * What the page calls things.
   *
   * @param podPrefix with a worker's index, makes its pod's name; empty for a job in one process
   */
  public record Subject(String name, String podPrefix) {}

  record Answer(Subject subject, PageContent content) {}

  private record Reply(int status, String type, byte[] body) {
    static Reply text(int status, String text) {
      return new Reply(status, "text/plain; charset=utf-8", (text + "\n").getBytes(UTF_8));
    }
  }

  private static final String BEARER = "Bearer ";
  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js";
  private static final int THREADS = 2;

  /** Any port, since {@code kubectl port-forward} may choose another. */
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private static final Pattern FILE = Pattern.compile("/([a-z0-9]+\\.(html|css|js|svg))");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final Subject subject;
  private final @Nullable Token token;
  private final Source source;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** Port 0 picks a free one. Without a token, whoever can reach loopback sees the job. */
  public PageServer(int port, Subject subject, @Nullable Token token, Source source)
      throws IOException {
    this.subject = subject;
    this.token = token;
    this.source = source;
    // Without a limit, silent callers would hold every thread for good.
    System.setProperty("sun.net.httpserver.maxReqTime", "10");
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    server = HttpServer.create(new InetSocketAddress(loopback, port), 0);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = route(exchange);
      Headers headers = exchange.getResponseHeaders();
      headers.set("Content-Type", reply.type);
      headers.set("Content-Security-Policy", POLICY);
      headers.set("Cross-Origin-Resource-Policy", "same-origin");
      headers.set("X-Content-Type-Options", "nosniff");
      headers.set("Cache-Control", "no-store");
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(reply.status, head ? -1 : reply.body.length);
      if (!head) {
        exchange.getResponseBody().write(reply.body);
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private Reply route(HttpExchange exchange) throws IOException, InterruptedException {
    // A site that points its own name at 127.0.0.1 still sends that name.
    String host = exchange.getRequestHeaders().getFirst("Host");
    if (host == null || !LOOPBACK_HOST.matcher(host).matches()) {
      return Reply.text(403, "Open this page as localhost or 127.0.0.1.");
    }
    if (!exchange.getRequestMethod().matches("GET|HEAD")) {
      return Reply.text(405, "This page is read-only.");
    }
    String path = exchange.getRequestURI().getPath();
    if (!"/job.json".equals(path)) {
      return file("/".equals(path) ? "/index.html" : String.valueOf(path));
    }
    if (!admits(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return Reply.text(401, "Send the job's token as 'Authorization: Bearer TOKEN'.");
    }
    return new Reply(200, "application/json", Json.write(new Answer(subject, source.content())));
  }

  private boolean admits(@Nullable String credential) {
    return token == null
        || (credential != null
            && credential.startsWith(BEARER)
            && token.matches(credential.substring(BEARER.length()).getBytes(UTF_8)));
  }

  private static Reply file(String path) throws IOException {
    Matcher file = FILE.matcher(path);
    if (file.matches()) {
      String resource = file.group(1).equals("d3.js") ? D3 : file.group(1);
      try (InputStream in = PageServer.class.getResourceAsStream(resource)) {
        if (in != null) {
          return new Reply(200, TYPES.get(file.group(2)) + "; charset=utf-8", in.readAllBytes());
        }
      }
    }
    return Reply.text(404, "There is no such page.");
  }
}
