package dev.millrace.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every password that a connector takes in a URL is hidden whole. */
class UrlSecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://KEY:ab/c+d@registry:8081           | https://KEY:******@registry:8081
          jdbc:mysql://me:p@ss@db/shop               | jdbc:mysql://me:****@db/shop
          jdbc:mysql://db/shop?password=a;b,c)&ssl=1 | jdbc:mysql://db/shop?password=******&ssl=1
          jdbc:mysql://db:3306/shop?user=me@corp     | jdbc:mysql://db:3306/shop?user=me@corp
          """)
  void hidesThePasswordAndNothingElse(String url, String shown) {
    assertThat(Secrets.shown("url", url)).isEqualTo(shown);
    assertThat(Secrets.hideIn("'url' = '" + url + "',")).isEqualTo("'url' = '" + shown + "',");
  }
}
