package dev.millrace.operator.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.operator.client.WorkerClient.Reply;
import dev.millrace.runtime.control.ControlApi;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerClientTest {
  private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
  private static final WorkerStatus STATUS =
      new WorkerStatus(1, "r", 0, WorkerStatus.State.STANDBY, null, 0, null, null, List.of());

  private HttpServer server;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    answer(ControlApi.STATUS, 200, Json.write(STATUS));
    answer("/conflict", 409, Json.write(STATUS));
    answer("/stranger", 200, Json.write("hello"));
    server.createContext("/hang", exchange -> exchange.sendResponseHeaders(200, 1000));
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void eachKindOfAnswerIsToldApart() {
    WorkerClient client = new WorkerClient(server.getAddress().getPort(), Duration.ofSeconds(30));

    assertThat(client.status(HOST, "right").join()).isEqualTo(new Reply(STATUS, false));
    assertThat(client.status(HOST, "wrong").join()).isEqualTo(new Reply(null, true));
    assertThat(client.post(HOST, "right", "/conflict", Map.of()).join().status()).isEqualTo(STATUS);
    assertThat(client.post(HOST, "right", "/stranger", Map.of()).join()).isEqualTo(Reply.NONE);
  }

  @Test
  void anAnswerThatNeverEndsIsGivenUp() {
    WorkerClient client = new WorkerClient(server.getAddress().getPort(), Duration.ofMillis(300));

    assertThat(client.post(HOST, "right", "/hang", Map.of()).join()).isEqualTo(Reply.NONE);
  }

  private void answer(String path, int code, byte[] body) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            boolean known =
                exchange.getRequestHeaders().getFirst("Authorization").equals("Bearer right");
            exchange.sendResponseHeaders(known ? code : 401, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }
}
