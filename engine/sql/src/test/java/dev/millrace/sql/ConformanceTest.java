package dev.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.millrace.api.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs cases that were recorded from Flink, at parallelism 1 and 3. Each is a folder with {@code
 * job.sql}, its input, and either {@code expected.txt} with the final rows or {@code error.txt}
 * with words of the error. {@code -Dmillrace.cases=REGEX} picks some of them.
 */
@EnabledIfSystemProperty(
    named = "millrace.conformance",
    matches = ".+",
    disabledReason = "-Dmillrace.conformance=DIR names no folder of cases")
final class ConformanceTest {
  private static final Pattern RELATIVE_PATH = Pattern.compile("'path'\\s*=\\s*'(?![/]|\\w+:)");
  private static final Pattern DOUBLE =
      Pattern.compile(
          "(?:(?<=[\\[{=])|(?<=, ))-?(\\d{1,7}\\.(?:0|\\d*[1-9]))(E-?\\d+)?(?=[]}=]|, )");
  private static final int MOST_DIGITS_OF_A_DOUBLE = 17;

  @TestFactory
  List<DynamicTest> givesFlinksResults() throws IOException {
    Path given = Path.of(System.getProperty("millrace.conformance")).toAbsolutePath();
    Path root = Files.isDirectory(given.resolve("cases")) ? given.resolve("cases") : given;
    Pattern wanted = Pattern.compile(System.getProperty("millrace.cases", ""));
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> folders = Files.list(root)) {
      for (Path folder : folders.sorted().toList()) {
        String name = folder.getFileName().toString();
        if (Files.exists(folder.resolve("job.sql")) && wanted.matcher(name).find()) {
          tests.add(dynamicTest(name + " at 1", () -> verify(folder, 1)));
          tests.add(dynamicTest(name + " at 3", () -> verify(folder, 3)));
        }
      }
    }
    assertThat(tests).as("cases in %s", root).isNotEmpty();
    return tests;
  }

  private static void verify(Path folder, int parallelism) throws IOException {
    // A case expects to run in its folder, and a JVM cannot move there.
    String script =
        RELATIVE_PATH
            .matcher(Files.readString(folder.resolve("job.sql")))
            .replaceAll("$0" + Matcher.quoteReplacement(folder + "/"));
    Path error = folder.resolve("error.txt");
    if (Files.exists(error)) {
      List<String> words = Pattern.compile("\\s+").splitAsStream(Files.readString(error)).toList();
      assertThatThrownBy(() -> SqlRunner.printed(script, parallelism))
          .isInstanceOf(MillraceException.class)
          .message()
          .satisfies(text -> words.forEach(word -> assertThat(text).containsIgnoringCase(word)));
      return;
    }
    List<String> expected =
        SqlRunner.materialise(Files.readAllLines(folder.resolve("expected.txt")));
    assertThat(rounded(SqlRunner.rows(script, parallelism)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(rounded(expected));
  }

  private static List<String> rounded(List<String> rows) {
    return rows.stream()
        .map(row -> DOUBLE.matcher(row).replaceAll(ConformanceTest::round))
        .toList();
  }

  /** Sums of doubles depend on their order, so only 12 digits are compared. */
  private static String round(MatchResult number) {
    if (number.group(1).replace(".", "").replaceFirst("^0+", "").length()
        > MOST_DIGITS_OF_A_DOUBLE) {
      return number.group();
    }
    return String.format(Locale.ROOT, "~%.11e", Double.parseDouble(number.group()))
        + (number.group(2) == null ? "" : "E");
  }
}
