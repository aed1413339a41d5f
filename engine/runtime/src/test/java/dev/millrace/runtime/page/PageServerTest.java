package dev.millrace.runtime.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.control.WorkerStatus.State;
import dev.millrace.runtime.network.Token;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PageServerTest {
  private static final String CREDENTIAL = "Authorization: Bearer sesame\r\n";

  private final AtomicInteger measured = new AtomicInteger();
  private PageServer server;

  @BeforeEach
  void start() throws IOException {
    PageContent content =
        new PageContent(State.REFUSED, "a cause", null, List.of(), List.of(), List.of());
    server =
        new PageServer(
            0,
            new PageServer.Subject("orders-0", "orders-"),
            new Token("sesame"),
            () -> {
              measured.incrementAndGet();
              return content;
            });
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void onlyTheTokenInItsHeaderShowsOrMeasuresTheJob() throws IOException {
    assertThat(ask("GET /", "localhost:9", ""))
        .contains(" 200 ", "default-src 'none'")
        .doesNotContain("orders", "unsafe-");
    assertThat(ask("GET /job.json", "localhost", "")).contains(" 401 ");
    assertThat(ask("GET /job.json?token=sesame", "localhost", "")).contains(" 401 ");
    assertThat(ask("GET /job.json", "localhost", "Authorization: Bearer sesam\r\n"))
        .contains(" 401 ");
    assertThat(measured).hasValue(0);
    assertThat(ask("GET /job.json", "[::1]:8082", CREDENTIAL))
        .contains(" 200 ", "a cause", "orders-0");
  }

  @Test
  void aNameThatWasPointedAtLoopbackIsRefused() throws IOException {
    for (String host :
        List.of("site.example", "localhost.site.example", "127.0.0.1.site.example:80", "")) {
      assertThat(ask("GET /job.json", host, CREDENTIAL)).contains(" 403 ");
    }
  }

  @Test
  void itServesOnlyItsOwnFilesAndChangesNothing() throws IOException {
    assertThat(ask("GET /d3.js", "localhost", "")).contains(" 200 ", "text/javascript");
    for (String path :
        List.of("/PageServer.class", "/../page/main.js", "/%2e%2e/main.js", "/absent.js")) {
      assertThat(ask("GET " + path, "localhost", "")).contains(" 404 ");
    }
    assertThat(ask("POST /job.json", "localhost", CREDENTIAL)).contains(" 405 ");
  }

  private String ask(String request, String host, String headers) throws IOException {
    URI uri = URI.create(server.url());
    try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
      String text =
          request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n" + headers + "\r\n";
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
