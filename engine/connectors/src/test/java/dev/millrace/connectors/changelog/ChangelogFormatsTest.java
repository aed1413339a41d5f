package dev.millrace.connectors.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.testing.FormatHarness;
import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangelogFormatsTest {
  private static final List<Field> PAIR = Tables.columns("id", DataType.INT, "s", DataType.STRING);
  private static final String DEBEZIUM =
      """
      {"before":null,"after":{"id":1,"s":"a\\tb"},"source":{"db":"x"},"op":"r"}
      {"before":{"id":1,"s":"a\\tb"},"after":{"id":1,"s":"c"},"op":"u"}

      {"before":{"id":1,"s":"c"},"after":null,"op":"d"}
      """;

  @Test
  void readsDebezium() {
    FormatHarness debezium = new FormatHarness("debezium-json", PAIR);
    assertThat(debezium.read(DEBEZIUM))
        .containsExactly("+I[1, a\tb]", "-U[1, a\tb]", "+U[1, c]", "-D[1, c]");
    assertThat(debezium.read(DEBEZIUM.getBytes(UTF_8), new int[0]))
        .containsExactly("+I[]", "-U[]", "+U[]", "-D[]");
  }

  @Test
  void writesAnUpdateAsDeleteAndCreate() {
    assertThat(new FormatHarness("debezium-json", PAIR).rewrite(DEBEZIUM).subList(1, 3))
        .containsExactly(
            "{\"before\":{\"id\":1,\"s\":\"a\\tb\"},\"after\":null,\"op\":\"d\"}",
            "{\"before\":null,\"after\":{\"id\":1,\"s\":\"c\"},\"op\":\"c\"}");
  }

  @Test
  void explainsDebeziumMessagesThatItCannotUse() {
    FormatHarness debezium = new FormatHarness("debezium-json", PAIR);
    String wrapped = "{\"schema\":{},\"payload\":{\"after\":{\"id\":1},\"op\":\"c\"}}";
    String noBefore = "{\"after\":{\"id\":1},\"op\":\"u\"}";
    assertThatThrownBy(() -> debezium.read(wrapped))
        .hasMessageContaining("'debezium-json.schema-include' = 'true'");
    assertThat(new FormatHarness("debezium-json", PAIR, "schema-include=true").read(wrapped))
        .containsExactly("+I[1, null]");
    assertThatThrownBy(() -> debezium.read(noBefore)).hasMessageContaining("REPLICA IDENTITY");
    assertThat(new FormatHarness("debezium-json", PAIR, "ignore-parse-errors=true").read(noBefore))
        .isEmpty();
  }

  @Test
  void fillsEachOldCanalRowFromItsOwnNewRow() {
    String text =
        """
        {"data":null,"type":"CREATE","table":"t"}
        {"data":[{"id":"x"}],"type":"INSERT","table":"t2"}
        {"data":[{"id":"1"},{"id":"2","s":"b"}],"type":"INSERT","table":"t"}
        {"data":[{"id":"1","s":"a"},{"id":"3","s":"b"}],"old":[{"s":null},{"id":"2"}],\
        "type":"UPDATE","table":"t"}
        {"data":[{"id":"1","s":"a"}],"type":"DELETE","table":"t"}
        """;
    FormatHarness canal = new FormatHarness("canal-json", PAIR, "table.include=t");
    assertThat(canal.read(text))
        .containsExactly(
            "+I[1, null]",
            "+I[2, b]",
            "-U[1, null]",
            "+U[1, a]",
            "-U[2, b]",
            "+U[3, b]",
            "-D[1, a]");
    assertThat(canal.rewrite(text))
        .endsWith(
            "{\"data\":[{\"id\":3,\"s\":\"b\"}],\"type\":\"INSERT\"}",
            "{\"data\":[{\"id\":1,\"s\":\"a\"}],\"type\":\"DELETE\"}");
  }

  @Test
  void offersWhatMessagesSayOfTheirOrigin() {
    String change =
        """
        {"after":{"id":1},"op":"c","ts_ms":2000,"source":{"db":"shop","table":"t","ts_ms":1000,"xmin":null}}""";
    String expected =
        ", 1970-01-01T00:00:02Z, 1970-01-01T00:00:01Z, shop, null, t, {xmin=null, db=shop, table=t, ts_ms=1000}, 1]";
    assertThat(metadata("debezium-json", change)).containsExactly("+I[null" + expected);
    assertThat(
            metadata(
                "debezium-json",
                "{\"schema\":{\"a\": 1},\"payload\":" + change + "}",
                "schema-include=true"))
        .containsExactly("+I[{\"a\":1}" + expected);
    assertThat(
            metadata(
                "canal-json",
                """
                {"data":[{"id":"1"}],"type":"DELETE","database":"shop","table":"t","sqlType":{"id":4},"pkNames":["id"],"es":1000,"ts":2000}"""))
        .containsExactly(
            "-D[shop, t, {id=4}, [id], 1970-01-01T00:00:02Z, 1970-01-01T00:00:01Z, 1]");
  }

  /** All metadata of a message, then its first column. */
  private static List<String> metadata(String name, String message, String... options) {
    List<Field> shown =
        new ArrayList<>(
            Format.named(new Options(Map.of("format", name)), "format")
                .decoding(PAIR, new Options(Map.of()))
                .metadata());
    int[] wanted =
        IntStream.concat(IntStream.range(2, 2 + shown.size()), IntStream.of(0)).toArray();
    shown.add(PAIR.get(0));
    return new FormatHarness(name, PAIR, options)
        .batches(message.getBytes(UTF_8), wanted).stream()
            .flatMap(batch -> Tables.show(shown, batch).stream())
            .toList();
  }
}
