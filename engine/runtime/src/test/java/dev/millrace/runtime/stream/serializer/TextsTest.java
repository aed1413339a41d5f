package dev.millrace.runtime.stream.serializer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextsTest {
  private static final List<String> ODD = List.of("", "?", "é", "ā", "€", "\uD83D\uDE00");
  private static final List<String> HALF_PAIRS = List.of("\uD83D", "\uDE00", "?\uDE00\uD83D");

  @Test
  void textOfAnyLengthIsStoredAsUtf8WhereverItsOddCharLies() {
    for (String odd : ODD) {
      for (int length = 0; length < 50; length++) {
        for (int at = 0; at <= length; at++) {
          String text = "a".repeat(at) + odd + "b".repeat(length - at);
          assertThat(ByteReader.of(storedAndRead(text)).readSized())
              .isEqualTo(text.getBytes(UTF_8));
        }
      }
    }
  }

  @Test
  void halfAPairIsKeptWhereverItLies() {
    for (String half : HALF_PAIRS) {
      for (int length = 0; length < 50; length++) {
        for (int at = 0; at <= length; at++) {
          String text = "a".repeat(at) + half + "b".repeat(length - at);
          assertThat(ByteReader.of(storedAndRead(text)).readVarInt()).isEqualTo(-text.length());
        }
      }
    }
  }

  /** Reads it back at the end of an array, and before bytes that are or are not ASCII. */
  private static byte[] storedAndRead(String text) {
    ByteWriter out = new ByteWriter(1);
    Texts.write(text, out);
    byte[] stored = out.toArray();
    assertThat(Texts.read(ByteReader.of(stored))).isEqualTo(text);
    for (byte following : new byte[] {0, -1}) {
      byte[] longer = Arrays.copyOf(stored, stored.length + 20);
      Arrays.fill(longer, stored.length, longer.length, following);
      ByteReader in = ByteReader.of(longer);
      assertThat(Texts.read(in)).isEqualTo(text);
      assertThat(in.position()).isEqualTo(stored.length);
    }
    return stored;
  }
}
