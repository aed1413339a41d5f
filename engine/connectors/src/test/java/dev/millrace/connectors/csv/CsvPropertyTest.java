package dev.millrace.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.millrace.connectors.testing.FormatHarness;
import dev.millrace.connectors.testing.RandomRows;
import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CsvPropertyTest {
  private static final List<Field> TEXTS =
      Tables.columns("a", DataType.STRING, "b", DataType.STRING, "c", DataType.STRING);

  private final Random random = new Random(4180);
  private final RandomRows values = new RandomRows(random);

  @Test
  void readsWhatFastCsvWritesAndWritesItSoThatItReadsTheSame() throws IOException {
    for (String marks : List.of(",\"", ";~", "\t'", "§é")) {
      char delimiter = marks.charAt(0);
      char quote = marks.charAt(1);
      List<List<String>> rows =
          Stream.generate(() -> List.of(values.text(), values.text(), values.text()))
              .limit(3000)
              .toList();
      StringWriter text = new StringWriter();
      try (CsvWriter writer =
          CsvWriter.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(quote)
              .lineDelimiter(random.nextBoolean() ? LineDelimiter.CRLF : LineDelimiter.LF)
              .build(text)) {
        rows.forEach(writer::writeRecord);
      }
      FormatHarness csv =
          new FormatHarness(
              "csv", TEXTS, "field-delimiter=" + delimiter, "quote-character=" + quote);
      List<String> expected = rows.stream().map(row -> "+I" + row).toList();
      assertThat(csv.read(text.toString())).isEqualTo(expected);
      assertThat(csv.read(String.join("\n", csv.rewrite(text.toString())))).isEqualTo(expected);
    }
  }

  @Test
  void readsBackEveryScalar() {
    for (String option :
        List.of("allow-comments=true", "escape-character=\\", "field-delimiter=|")) {
      FormatHarness csv =
          new FormatHarness("csv", RandomRows.SCALARS, "null-literal=(none)", option);
      RowBatch rows = values.batch(RandomRows.SCALARS, 1000);
      assertThat(csv.read(String.join("\n", Tables.encode(csv.encoder(), rows))))
          .isEqualTo(Tables.show(RandomRows.SCALARS, rows));
    }
  }

  @Test
  void anyBytesGiveValidTextWhenErrorsAreIgnored() {
    byte[] alphabet = "ab1,,\"\"\\\n\r #é水".getBytes(UTF_8);
    FormatHarness csv =
        new FormatHarness("csv", TEXTS, "ignore-parse-errors=true", "escape-character=\\");
    int values = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] text = new byte[random.nextInt(150)];
      for (int i = 0; i < text.length; i++) {
        text[i] = alphabet[random.nextInt(alphabet.length)];
      }
      for (RowBatch batch : csv.batches(text, 0)) {
        for (int row = 0; row < batch.size(); row++, values++) {
          Bytes value = (Bytes) batch.column(0).get(row);
          assertThat(Bytes.of(value.toString())).isEqualTo(value);
        }
      }
    }
    assertThat(values).isGreaterThan(1000);
  }
}
