package dev.millrace.sql.function.body;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern, matched on bytes in time proportional to the text times the pattern. */
public final class LikePattern {
  /** The runs between percent signs. A null in a run stands for any one character. */
  private final List<@Nullable Text[]> runs = new ArrayList<>();

  private LikePattern(String pattern, int escape) {
    List<@Nullable Text> run = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int[] symbols = pattern.codePoints().toArray();
    for (int i = 0; i <= symbols.length; i++) {
      int symbol = i < symbols.length ? symbols[i] : '%';
      if (symbol == escape && i < symbols.length) {
        int next = ++i < symbols.length ? symbols[i] : ' ';
        if (i == symbols.length || (next != '%' && next != '_' && next != escape)) {
          throw new ValueException(
              "in the pattern %s, the escape character must come before %%, _ or itself"
                  .formatted(ValueException.quote(pattern)));
        }
        literal.appendCodePoint(next);
      } else if (symbol != '%' && symbol != '_') {
        literal.appendCodePoint(symbol);
      } else {
        if (!literal.isEmpty()) {
          run.add(Text.of(literal.toString()));
          literal.setLength(0);
        }
        if (symbol == '_') {
          run.add(null);
        } else {
          runs.add(run.toArray(new Text[0]));
          run.clear();
        }
      }
    }
  }

  /** Parses a pattern whose first character is its escape character, or NUL for none. */
  public static LikePattern of(Text escapeAndPattern, Recent<LikePattern> recent) {
    return Objects.requireNonNull(
        recent.find(
            escapeAndPattern,
            both -> {
              int escape = both.codePointAt(0);
              return new LikePattern(
                  both.substring(Character.charCount(escape)), escape == 0 ? -1 : escape);
            }));
  }

  /** Checks an ESCAPE clause, and gives it in the form that {@link #of} needs. */
  public static Text escape(Text escape, TextBuffer out) {
    if (Strings.length(escape) > 1) {
      throw new ValueException("ESCAPE takes one character, not " + ValueException.quote(escape));
    }
    return escape.length == 0 ? out.clear().addByte(0).done() : escape;
  }

  public static boolean matches(Text text, LikePattern pattern) {
    List<@Nullable Text[]> runs = pattern.runs;
    int last = runs.size() - 1;
    int at = matchAt(text, runs.get(0), text.start);
    if (last == 0) {
      return at == text.end();
    }
    for (int i = 1; i < last && at >= 0; i++) {
      at = matchFirst(text, runs.get(i), at);
    }
    return at >= 0 && matchEnd(text, runs.get(last)) >= at;
  }

  /** Where the run ends if it starts at that position, or -1. */
  private static int matchAt(Text text, @Nullable Text[] run, int from) {
    int at = from;
    for (Text part : run) {
      if (part == null ? at == text.end() : !text.holds(part, at)) {
        return -1;
      }
      at = part == null ? text.forward(at, 1) : at + part.length;
    }
    return at;
  }

  /** Where the run's first match from that position ends, or -1. */
  private static int matchFirst(Text text, @Nullable Text[] run, int from) {
    Text head = run.length == 0 ? null : run[0];
    for (int at = from; ; at = text.forward(at, 1)) {
      at = head == null ? at : text.find(head, at);
      int end = at < 0 ? -1 : matchAt(text, run, at);
      if (end >= 0 || at < 0 || at == text.end()) {
        return end;
      }
    }
  }

  /** Where the run starts if it ends the text, or -1. */
  private static int matchEnd(Text text, @Nullable Text[] run) {
    int at = text.end();
    for (int i = run.length - 1; i >= 0 && at >= 0; i--) {
      Text part = run[i];
      if (part == null) {
        at = text.back(at, 1);
      } else {
        at = text.holds(part, at - part.length) ? at - part.length : -1;
      }
    }
    return at;
  }
}
