package dev.millrace.sql.function.body;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LikePatternTest {
  @Test
  void agreesWithARegularExpression() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String text = word(random, "a", "b", "é", "🙂");
      String pattern = word(random, "a", "b", "é", "🙂", "%", "%", "_");
      assertThat(matches(text, pattern))
          .as("'%s' LIKE '%s'", text, pattern)
          .isEqualTo(text.matches(pattern.replace("_", ".").replace("%", ".*")));
    }
  }

  @Test
  void manyWildcardsDoNotBacktrack() {
    assertThat(matches("a".repeat(5000), "%a_".repeat(200) + "%b")).isFalse();
  }

  private static boolean matches(String text, String pattern) {
    // In the middle of an array, as a column's values are.
    Text padded = Text.of("aa" + text + "bb");
    Text value = new Text().point(padded.array, 2, padded.length - 4);
    return LikePattern.matches(value, LikePattern.of(Text.of("!" + pattern), new Recent<>()));
  }

  private static String word(Random random, String... letters) {
    return Stream.generate(() -> letters[random.nextInt(letters.length)])
        .limit(random.nextInt(7))
        .collect(Collectors.joining());
  }
}
