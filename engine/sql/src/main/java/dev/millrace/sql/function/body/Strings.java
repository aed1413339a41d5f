package dev.millrace.sql.function.body;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cuts, searches and joins strings as UTF-8. Positions count code points from 1. */
public final class Strings {
  private Strings() {}

  public static long length(Text text) {
    return text.countCharacters(text.start, text.end());
  }

  public static Text upper(Text text, TextBuffer out) {
    return text.isAscii()
        ? flipCase(text, 'a', out)
        : out.set(text.toString().toUpperCase(Locale.ROOT));
  }

  public static Text lower(Text text, TextBuffer out) {
    return text.isAscii()
        ? flipCase(text, 'A', out)
        : out.set(text.toString().toLowerCase(Locale.ROOT));
  }

  private static Text flipCase(Text text, char firstLetter, TextBuffer out) {
    byte[] bytes = out.clear().add(text).done().array;
    for (int i = 0; i < text.length; i++) {
      if ((char) (bytes[i] - firstLetter) < 26) {
        bytes[i] ^= 0x20;
      }
    }
    return out;
  }

  public static Text initialCapitals(Text text, TextBuffer out) {
    out.clear();
    boolean inWord = false;
    for (int at = text.start; at < text.end(); at++) {
      byte value = text.array[at];
      boolean letter = (char) ((value | 0x20) - 'a') < 26;
      out.addByte(!letter ? value : inWord ? value | 0x20 : value & ~0x20);
      inWord = letter || (value >= '0' && value <= '9');
    }
    return out.done();
  }

  public static Text concat(Text left, Text right, TextBuffer out) {
    return out.clear().add(left).add(right).done();
  }

  public static @Nullable Text concat(@Nullable Text[] parts, TextBuffer out) {
    out.clear();
    for (Text part : parts) {
      if (part == null) {
        return null;
      }
      out.add(part);
    }
    return out.done();
  }

  public static Text join(Text separator, @Nullable Text[] parts, TextBuffer out) {
    out.clear();
    boolean first = true;
    for (Text part : parts) {
      if (part != null) {
        (first ? out : out.add(separator)).add(part);
        first = false;
      }
    }
    return out.done();
  }

  public static @Nullable Text substring(Text text, long start, TextBuffer out) {
    return substring(text, start, Long.MAX_VALUE, out);
  }

  public static @Nullable Text substring(Text text, long start, long length, TextBuffer out) {
    if (length < 0) {
      return null;
    }
    int from =
        start >= 0
            ? text.forward(text.start, Math.max(0, start - 1))
            : text.back(text.end(), -Math.max(start, -Long.MAX_VALUE));
    return from < 0 ? out.clear().done() : out.part(text, from, text.forward(from, length));
  }

  public static Text left(Text text, long length, TextBuffer out) {
    return out.part(text, text.start, text.forward(text.start, Math.max(0, length)));
  }

  public static Text right(Text text, long length, TextBuffer out) {
    return out.part(text, Math.max(text.start, text.back(text.end(), length)), text.end());
  }

  public static long position(Text part, Text text) {
    return position(part, text, 1);
  }

  public static long position(Text part, Text text, long start) {
    long skipped = Math.max(1, start) - 1;
    if (part.length == 0) {
      return skipped <= length(text) ? skipped + 1 : 0;
    }
    int found = text.find(part, text.forward(text.start, skipped));
    return found < 0 ? 0 : text.countCharacters(text.start, found) + 1L;
  }

  public static long occurrence(Text text, Text part) {
    return position(part, text);
  }

  public static long occurrence(Text text, Text part, long start) {
    return occurrence(text, part, start, 1);
  }

  /** The position of the nth match from a start; a negative start searches back from the end. */
  public static long occurrence(Text text, Text part, long start, long number) {
    if (number <= 0) {
      throw new ValueException("the occurrence must be 1 or more, not " + number);
    } else if (start == 0) {
      return 0;
    }
    int step = Long.signum(start);
    int at = step > 0 ? text.forward(text.start, start - 1) : text.back(text.end(), -start - 1);
    long left = number;
    for (at -= step > 0 ? 0 : part.length; at >= text.start && at <= text.end(); at += step) {
      if (text.holds(part, at) && --left == 0) {
        return text.countCharacters(text.start, at) + 1L;
      }
    }
    return 0;
  }

  public static boolean startsWith(Text text, Text prefix) {
    return text.holds(prefix, text.start);
  }

  public static boolean endsWith(Text text, Text suffix) {
    return text.holds(suffix, text.end() - suffix.length);
  }

  public static Text trim(
      Text text, Text characters, boolean leading, boolean trailing, TextBuffer out) {
    int from = text.start;
    int to = text.end();
    while (leading && from < to && isOneOf(characters, text, from, text.forward(from, 1), out)) {
      from += out.length;
    }
    while (trailing && from < to && isOneOf(characters, text, text.back(to, 1), to, out)) {
      to -= out.length;
    }
    return out.part(text, from, to);
  }

  private static boolean isOneOf(Text characters, Text text, int from, int to, TextBuffer one) {
    return characters.find(one.part(text, from, to), characters.start) >= 0;
  }

  public static @Nullable Text pad(
      Text text, long length, Text filler, boolean before, TextBuffer out) {
    if (length < 0 || filler.length == 0) {
      return null;
    }
    long missing = length - length(text);
    if (missing <= 0) {
      return left(text, length, out);
    }
    out.clear().reserve(missing);
    if (!before) {
      out.add(text);
    }
    for (long each = length(filler); missing > 0; missing -= each) {
      out.add(filler, filler.start, filler.forward(filler.start, missing));
    }
    return (before ? out.add(text) : out).done();
  }

  public static Text repeat(Text text, long times, TextBuffer out) {
    long count = text.length == 0 ? 0 : Math.max(0, Math.min(times, Integer.MAX_VALUE));
    out.clear().reserve(count * text.length);
    for (long i = 0; i < count; i++) {
      out.add(text);
    }
    return out.done();
  }

  public static Text reverse(Text text, TextBuffer out) {
    out.clear();
    for (int to = text.end(); to > text.start; ) {
      int from = text.back(to, 1);
      out.add(text, from, to);
      to = from;
    }
    return out.done();
  }

  public static Text replace(Text text, Text search, Text replacement, TextBuffer out) {
    if (search.length == 0) {
      out.clear().add(replacement);
      for (int at = text.start; at < text.end(); at = text.forward(at, 1)) {
        out.add(text, at, text.forward(at, 1)).add(replacement);
      }
      return out.done();
    }
    int found = text.find(search, text.start);
    if (found < 0) {
      return text;
    }
    out.clear();
    int from = text.start;
    for (; found >= 0; found = text.find(search, from)) {
      out.add(text, from, found).add(replacement);
      from = found + search.length;
    }
    return out.add(text, from, text.end()).done();
  }

  public static Text overlay(Text text, Text insert, long start, TextBuffer out) {
    return overlay(text, insert, start, length(insert), out);
  }

  /** Without a positive length, the rest of the text goes, as in Flink. */
  public static Text overlay(Text text, Text insert, long start, long length, TextBuffer out) {
    if (start <= 0 || start > length(text)) {
      return text;
    }
    int from = text.forward(text.start, start - 1);
    int to = length > 0 ? text.forward(from, length) : text.end();
    return out.clear().add(text, text.start, from).add(insert).add(text, to, text.end()).done();
  }

  public static Text translate(Text text, Text from, Text to, TextBuffer one, TextBuffer out) {
    out.clear();
    for (int at = text.start; at < text.end(); at += one.length) {
      int found = from.find(one.part(text, at, text.forward(at, 1)), from.start);
      if (found < 0) {
        out.add(one);
      } else {
        int replacement = to.forward(to.start, from.countCharacters(from.start, found));
        out.add(to, replacement, to.forward(replacement, 1));
      }
    }
    return out.done();
  }

  /** With an empty separator, the pieces lie between white space. */
  public static @Nullable Text piece(Text text, Text separator, long index, TextBuffer out) {
    if (index < 0 || text.length == 0) {
      return null;
    } else if (separator.length == 0) {
      String[] words = text.toString().split("\\p{javaWhitespace}", -1);
      return index < words.length ? out.set(words[(int) index]) : null;
    }
    int from = text.start;
    for (long skipped = 0; skipped < index; skipped++) {
      int found = text.find(separator, from);
      if (found < 0) {
        return null;
      }
      from = found + separator.length;
    }
    int to = text.find(separator, from);
    return out.part(text, from, to < 0 ? text.end() : to);
  }

  public static @Nullable Text pick(long number, @Nullable Text[] choices) {
    return number >= 1 && number <= choices.length ? choices[(int) number - 1] : null;
  }

  /** Cuts a string to a length, and for CHAR also pads it. */
  public static Text fitCharacters(Text text, long length, boolean pad, TextBuffer out) {
    long missing = pad ? length - length(text) : 0;
    return missing > 0 ? padded(text, missing, ' ', out) : left(text, length, out);
  }

  /** Cuts bytes to a length, and for BINARY also pads them. */
  public static Text fitBytes(Text bytes, long length, boolean pad, TextBuffer out) {
    return pad && length > bytes.length
        ? padded(bytes, length - bytes.length, 0, out)
        : out.point(bytes.array, bytes.start, (int) Math.min(length, bytes.length));
  }

  private static Text padded(Text text, long missing, int filler, TextBuffer out) {
    out.clear().add(text).reserve(missing);
    for (long i = 0; i < missing; i++) {
      out.addByte(filler);
    }
    return out.done();
  }
}
