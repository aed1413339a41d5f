package dev.millrace.runtime.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.util.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LogsTest {
  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  @Test
  void aJsonLogHoldsOneObjectOnEachLineWhateverIsWritten() throws IOException {
    Logs logs = logs("", " JSON ");
    String awkward = "a \"quote\", \\ and\na line {} é";

    logs.getLogger("dev.millrace.Part").warn("Saw {}", awkward, new IOException("the cause"));
    logs.forOtherText().println("printed \"é\"");

    List<String> lines = lines();
    assertThat(lines).hasSize(2);
    JsonNode entry = Json.read(lines.get(0).getBytes(UTF_8), JsonNode.class);
    assertThat(entry.get("level").asText()).isEqualTo("WARN");
    assertThat(entry.get("logger").asText()).isEqualTo("dev.millrace.Part");
    assertThat(entry.get("message").asText()).isEqualTo("Saw " + awkward);
    assertThat(entry.get("exception").asText()).contains("the cause", "LogsTest");
    assertThat(Json.read(lines.get(1).getBytes(UTF_8), JsonNode.class).get("message").asText())
        .isEqualTo("printed \"é\"");
  }

  @Test
  void aLibrarySaysMoreOnlyWhenItIsNamed() {
    Logs logs = logs("debug, org.apache.kafka.clients = INFO", "");

    logs.getLogger("com.example.Job").debug("user");
    logs.getLogger("com.example.Job").trace("too fine");
    logs.getLogger("software.amazon.awssdk.request").debug("a signed request");
    logs.getLogger("org.apache.kafka.common.Part").info("not named");
    logs.getLogger("org.apache.kafka.clients.Part").info("named");

    assertThat(lines()).containsExactly("DEBUG user", "INFO named");
  }

  @Test
  void aHigherLevelQuietensLibrariesToo() {
    Logs logs = logs("error", "text");

    logs.getLogger("io.netty.Part").warn("quiet");
    logs.getLogger("io.netty.Part").error("loud");

    assertThat(lines()).singleElement().asString().matches("\\d{4}-\\S+Z ERROR Part: loud");
  }

  @Test
  void aBadSettingIsRefusedByName() {
    assertThatThrownBy(() -> logs("loud", ""))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("MILLRACE_LOG_LEVEL has the level 'loud'");
    assertThatThrownBy(() -> logs("", "xml")).hasMessageContaining("MILLRACE_LOG_FORMAT is 'xml'");
  }

  private Logs logs(String level, String format) {
    return new Logs(
        Map.of(Logs.LEVEL_VARIABLE, level, Logs.FORMAT_VARIABLE, format),
        LogFormat.PLAIN,
        new PrintStream(written, true, UTF_8));
  }

  private List<String> lines() {
    return written.toString(UTF_8).lines().toList();
  }
}
