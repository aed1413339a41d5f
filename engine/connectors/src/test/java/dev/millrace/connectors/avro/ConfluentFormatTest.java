package dev.millrace.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.testing.FormatHarness;
import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfluentFormatTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<Field> USER =
      Tables.columns("id", DataType.BIGINT, "name", DataType.STRING);
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  /** What the registry answers, by path. Registering adds to it. */
  private final Map<String, String> answers = new ConcurrentHashMap<>();

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger outages = new AtomicInteger();
  private volatile String authorization = "null";
  private HttpServer server;

  @BeforeEach
  void start() throws IOException {
    serve(HttpServer.create(LOOPBACK, 0));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void serve(HttpServer created) {
    server = created;
    server.createContext("/", this::answer);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getRawPath();
    requests.add(path);
    String given = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    String body = answers.get(path);
    if (exchange.getRequestMethod().equals("POST")) {
      answers.put("/schemas/ids/258", new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      body = "{\"id\":258}";
    }
    int status =
        outages.getAndDecrement() > 0
            ? 503
            : !given.equals(authorization) ? 401 : body == null ? 404 : 200;
    byte[] bytes =
        (status == 200 ? body : "{\"error_code\":%d03,\"message\":\"%s\"}".formatted(status, given))
            .getBytes(UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(bytes);
    }
  }

  private String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  private FormatHarness format(List<Field> columns, String... options) {
    return new FormatHarness(
        "avro-confluent",
        columns,
        Stream.concat(Stream.of("url=" + url(), "subject=a/b c"), Stream.of(options))
            .toArray(String[]::new));
  }

  private static byte[] message(FormatHarness format) {
    ByteWriter out = new ByteWriter();
    format.encoder().encode(Tables.batch(USER, Tables.row(3, "NEW")), 0, out);
    return out.toArray();
  }

  @Test
  void registersItsSchemaAndReadsByTheWriters() {
    byte[] message = message(format(USER));
    assertThat(message).containsExactly(0, 0, 0, 1, 2, 2, 6, 2, 6, 'N', 'E', 'W');

    FormatHarness later = format(Tables.columns("name", DataType.STRING, "age", DataType.INT));
    assertThat(later.readMessage(message)).containsExactly("+I[NEW, null]");
    assertThat(requests).containsExactly("/subjects/a%2Fb%20c/versions", "/schemas/ids/258");
  }

  @Test
  void aGivenSchemaSaysHowToWriteAndFillsGaps() {
    String written =
        """
        schema={"type":"record","name":"U","fields":[{"name":"v","type":"int","default":1},
          {"name":"name","type":[{"type":"enum","name":"S","symbols":["OLD","NEW"]},"null"]},{"name":"id","type":"long"}]}""";
    byte[] message = message(format(USER, written));
    assertThat(message).containsExactly(0, 0, 0, 1, 2, 2, 0, 2, 6);

    String expected =
        """
        schema={"type":"record","name":"U","fields":[{"name":"key","aliases":["id"],"type":"long"},
          {"name":"city","type":"string","default":"Oslo"}]}""";
    assertThat(
            format(Tables.columns("key", DataType.BIGINT, "city", DataType.STRING), expected)
                .readMessage(message))
        .containsExactly("+I[3, Oslo]");
    assertThatThrownBy(() -> format(USER, expected)).hasMessageContaining("no field `id`");
  }

  @Test
  void followsReferences() {
    answers.put(
        "/subjects/n/versions/2",
        JSON.createObjectNode()
            .put("schema", "{\"type\":\"enum\",\"name\":\"N\",\"symbols\":[\"A\"]}")
            .toString());
    answers.put(
        "/schemas/ids/1",
        JSON.createObjectNode()
            .put(
                "schema",
                "{\"type\":\"record\",\"name\":\"U\",\"fields\":[{\"name\":\"name\",\"type\":\"N\"}]}")
            .putPOJO("references", List.of(Map.of("name", "N", "subject", "n", "version", 2)))
            .toString());
    assertThat(format(USER).readMessage(new byte[] {0, 0, 0, 0, 1, 0}))
        .containsExactly("+I[null, A]");
  }

  @Test
  void onlyAMessagesOwnFaultMakesItMalformed() {
    byte[] unknown = {0, 0, 0, 0, 9, 0};
    assertThatThrownBy(() -> format(USER).readMessage(unknown))
        .isInstanceOf(MalformedRecordException.class)
        .hasMessageContaining("schema 9");
    assertThatThrownBy(() -> format(USER).readMessage("{\"id\":1}".getBytes(UTF_8)))
        .isInstanceOf(MalformedRecordException.class);

    outages.set(2);
    assertThat(message(format(USER))).hasSize(12);
    outages.set(100);
    assertThatThrownBy(() -> format(USER, "max-retry-timeout=1ms").readMessage(unknown))
        .isExactlyInstanceOf(MillraceException.class)
        .hasMessageContainingAll(url(), "503");
  }

  @Test
  void logsInAndKeepsSecrets() {
    authorization = "Basic " + Base64.getEncoder().encodeToString("me:s3cret@".getBytes(UTF_8));
    assertThat(
            message(
                format(
                    USER,
                    "basic-auth.credentials-source=USER_INFO",
                    "basic-auth.user-info=me:s3cret@")))
        .isNotEmpty();
    String withUser = "url=" + url().replace("//", "//me:s3cret%40@");
    assertThat(message(format(USER, withUser))).isNotEmpty();
    authorization = "Bearer s3cret";
    assertThat(
            message(
                format(
                    USER,
                    "bearer-auth.credentials-source=STATIC_TOKEN",
                    "bearer-auth.token=s3cret\n")))
        .isNotEmpty();
    for (String wrong : List.of(withUser, "bearer-auth.token=s3cret2")) {
      assertThatThrownBy(() -> message(format(USER, wrong)))
          .hasMessageContaining("401")
          .hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void speaksTlsWithCertificatesOnBothSides(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("keys.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    new ProcessBuilder(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-keystore",
            file.toString(),
            "-storepass",
            "s3cret")
        .start()
        .waitFor();
    KeyStore store = KeyStore.getInstance(file.toFile(), "s3cret".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "s3cret".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
    secure.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters connection) {
            SSLParameters parameters = context.getDefaultSSLParameters();
            parameters.setNeedClientAuth(true);
            connection.setSSLParameters(parameters);
          }
        });
    stop();
    serve(secure);

    String keystore = "ssl.keystore.location=" + file;
    assertThat(
            message(
                format(
                    USER,
                    keystore,
                    "ssl.keystore.password=s3cret",
                    "ssl.truststore.location=" + file,
                    "ssl.truststore.password=s3cret")))
        .hasSize(12);
    Path pem =
        Files.writeString(
            folder.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(
                    Base64.getMimeEncoder()
                        .encodeToString(store.getCertificate("mykey").getEncoded())));
    assertThat(
            message(
                format(
                    USER,
                    keystore,
                    "ssl.keystore.password=s3cret",
                    "ssl.truststore.location=" + pem,
                    "properties.schema.registry.ssl.truststore.type=PEM")))
        .hasSize(12);
    assertThatThrownBy(() -> message(format(USER))).hasMessageContaining("TLS fails");
    assertThatThrownBy(() -> message(format(USER, keystore, "ssl.keystore.password=s3cret2")))
        .hasMessageContaining("ssl.keystore.location")
        .hasMessageNotContaining("s3cret");
  }
}
