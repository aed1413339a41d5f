package dev.millrace.sql.function.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs regular expressions with one matcher, and on ASCII text without decoding it. */
public final class Searcher implements Scratch {
  private final Ascii ascii = new Ascii();
  private @Nullable Matcher matcher;
  private boolean inPlace;

  Matcher search(Text text, Pattern pattern) {
    inPlace = text.isAscii();
    ascii.text.point(text.array, text.start, text.length);
    CharSequence characters = inPlace ? ascii : text.toString();
    if (matcher == null || matcher.pattern() != pattern) {
      matcher = pattern.matcher(characters);
      return matcher;
    }
    return matcher.reset(characters);
  }

  /** A group of the last match, or null if it took no part. */
  @Nullable Text group(Matcher match, int group, TextBuffer out) {
    if (match.start(group) < 0) {
      return null;
    }
    Text text = ascii.text;
    return inPlace
        ? out.part(text, text.start + match.start(group), text.start + match.end(group))
        : out.set(match.group(group));
  }

  private static final class Ascii implements CharSequence {
    final Text text = new Text();

    @Override
    public int length() {
      return text.length;
    }

    @Override
    public char charAt(int index) {
      return (char) text.array[text.start + index];
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return new String(text.array, text.start + from, to - from, ISO_8859_1);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
