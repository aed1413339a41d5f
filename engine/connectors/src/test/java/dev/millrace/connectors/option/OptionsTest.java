package dev.millrace.connectors.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.table.OptionException;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionsTest {
  private static Options options(String... settings) {
    return new Options(Tables.options(settings));
  }

  @Test
  void suggestsTheKeyThatWasMeant() {
    Options misspelt = options("json.ignore-parse-error=true");
    misspelt.under("json").flag("ignore-parse-errors", false);
    assertThatThrownBy(misspelt::refuseUnknown)
        .hasMessageContaining("Did you mean 'json.ignore-parse-errors'?")
        .isInstanceOfSatisfying(
            OptionException.class, e -> assertThat(e.key()).isEqualTo("json.ignore-parse-error"));
    Options unprefixed = options("quote=x");
    unprefixed.under("csv").text("quote");
    assertThatThrownBy(unprefixed::refuseUnknown).hasMessageContaining("'csv.quote'");
    assertThatThrownBy(() -> options("pth=x").required("path", "a folder"))
        .hasMessage("Unknown option 'pth'. Did you mean 'path'?");
    assertThatThrownBy(() -> options().required("path", "a folder"))
        .hasMessage("The option 'path' is missing. Set it to a folder.");
  }

  @Test
  void keepsBadValuesOutOfMessages() {
    Options options = options("k=hunter2");
    List<Runnable> readers =
        List.of(
            () -> options.flag("k", true),
            () -> options.integer("k", 0, 0, 9),
            () -> options.number("k", 0),
            () -> options.size("k", 0),
            () -> options.duration("k"));
    for (Runnable reader : readers) {
      assertThatThrownBy(reader::run)
          .hasMessageContaining("'k' must be")
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }

  @Test
  void readsSizes() {
    assertThat(options("k=128MB").size("k", 0)).isEqualTo(128L << 20);
    assertThat(options("k=2 k").size("k", 0)).isEqualTo(2048);
    assertThat(options("k=10").size("k", 0)).isEqualTo(10);
  }
}
