package dev.millrace.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.testing.FakeContext;
import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitFilesTest {
  private static final List<Field> PAIR = Tables.columns("id", DataType.INT, "s", DataType.STRING);

  @TempDir Path folder;

  private Source source(String text, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("data"), text);
    String[] all =
        Stream.concat(Stream.of("path=" + file), Stream.of(options)).toArray(String[]::new);
    return new FileSystemConnector()
        .source(Tables.table(PAIR, all))
        .create(new int[] {0, 1}, List.of());
  }

  private static List<Split> splits(Source source, int parallelism) throws IOException {
    return source.createEnumerator(parallelism, null).discover();
  }

  private static List<String> read(Source source, int parallelism) throws IOException {
    return FileSourceTest.readAll(source, PAIR, splits(source, parallelism));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
  }

  @Test
  void cutsCsvOnlyBetweenRecordsWhateverItsQuotesHold() throws IOException {
    String[] inQuotes = {"\n", "\r\n", "\"\"", ",", "7", " ", "\n1,\"\"x\"\"\n", "\n\"\""};
    String[] plain = {"", "a", "5\" disk", "a\"\"", " \"b"};
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      String text =
          lines(
              80,
              id ->
                  id
                      + ","
                      + (random.nextInt(3) == 0
                          ? plain[random.nextInt(plain.length)]
                          : '"'
                              + lines(
                                  random.nextInt(5), i -> inQuotes[random.nextInt(inQuotes.length)])
                              + '"')
                      + List.of("\n", "\r\n", "\n\n").get(random.nextInt(3)));
      Source source =
          source(
              "\uFEFFid,s\n" + text, "format=csv", "source.split-size=" + (5 + random.nextInt(90)));

      assertThat(splits(source, 3)).hasSizeGreaterThan(5);
      assertThat(read(source, 3)).as("seed %d", seed).hasSize(80).isEqualTo(read(source, 1));
    }
  }

  @Test
  void sharesOutCsvThatHasNoQuotesToGoBy() throws IOException {
    String padding = "x".repeat(100_000);
    Source source =
        source(lines(400, id -> id + "," + padding + "\n"), "format=csv", "source.split-size=30mb");

    List<Split> splits = splits(source, 2);
    List<String> second = FileSourceTest.readAll(source, PAIR.subList(0, 1), splits.subList(1, 2));
    assertThat(second).isNotEmpty();
    assertThat(FileSourceTest.readAll(source, PAIR.subList(0, 1), splits))
        .isEqualTo(IntStream.range(0, 400).mapToObj(id -> "+I[" + id + "]").toList());
  }

  @Test
  void cutsWhatIsLeftOfAFileAfterARescale() throws IOException {
    Source source =
        source(
            lines(30_000, id -> "{\"id\":" + id + "}\n"), "format=json", "source.split-size=40kb");
    SplitEnumerator first = source.createEnumerator(1, null);
    List<Split> whole = first.discover();
    SplitReader reader = source.createReader(FakeContext.ofClaim(1)).open(whole.get(0));
    List<String> rows = new ArrayList<>(Tables.show(PAIR, reader.poll()));
    List<Split> unfinished = List.of(new Split(whole.get(0).id(), reader.position()));
    reader.close();

    List<Split> rest = source.createEnumerator(4, first.snapshot()).resume(unfinished);
    assertThat(whole).hasSize(1);
    assertThat(rest).map(Split::id).hasSize(12).doesNotHaveDuplicates();
    rows.addAll(FileSourceTest.readAll(source, PAIR, rest));
    assertThat(rows).isEqualTo(read(source, 1));
  }

  @Test
  void keepsChangesInOrderAndNamesABadRowByItsByte() throws IOException {
    String change = "{\"op\":\"c\",\"after\":{\"id\":1}}\n";
    assertThat(
            splits(source(change.repeat(99), "format=debezium-json", "source.split-size=100"), 2))
        .hasSize(1);

    String good = "{\"id\":1}\n".repeat(100);
    Source source = source(good + "{oops\n", "format=json", "source.split-size=100");
    assertThatThrownBy(() -> read(source, 2)).hasMessageContaining("data, byte 901: ");

    List<Split> splits = splits(source, 2);
    Files.writeString(folder.resolve("data"), good);
    assertThatThrownBy(
            () ->
                FileSourceTest.readAll(
                    source, PAIR, source.createEnumerator(2, null).resume(splits)))
        .hasMessageContaining("keep its length");
  }
}
