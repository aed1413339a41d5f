package dev.millrace.sql.function.body;

import dev.millrace.runtime.bytes.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The functions that take a Java regular expression. */
public final class Regexes {
  private Regexes() {}

  /** Null if the expression is not valid, which makes the function's result NULL. */
  public static @Nullable Pattern pattern(Text regex, Recent<Pattern> recent) {
    return recent.find(regex, Regexes::compile);
  }

  private static @Nullable Pattern compile(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      return null;
    }
  }

  /** An empty or invalid expression is found nowhere. */
  public static boolean isFound(
      Text text, Text regex, @Nullable Object pattern, Searcher searcher) {
    return regex.length > 0
        && pattern instanceof Pattern valid
        && searcher.search(text, valid).find();
  }

  public static @Nullable Text extract(
      Text text, Pattern pattern, Searcher searcher, TextBuffer out) {
    return extract(text, pattern, 0, searcher, out);
  }

  public static @Nullable Text extract(
      Text text, Pattern pattern, long group, Searcher searcher, TextBuffer out) {
    Matcher match = searcher.search(text, pattern);
    return group >= 0 && group <= match.groupCount() && match.find()
        ? searcher.group(match, (int) group, out)
        : null;
  }

  public static @Nullable List<@Nullable Object> extractAll(
      Text text, Pattern pattern, Searcher searcher) {
    return extractAll(text, pattern, 1, searcher);
  }

  public static @Nullable List<@Nullable Object> extractAll(
      Text text, Pattern pattern, long group, Searcher searcher) {
    Matcher match = searcher.search(text, pattern);
    if (group < 0 || group > match.groupCount()) {
      return null;
    }
    List<@Nullable Object> found = new ArrayList<>();
    while (match.find()) {
      String part = match.group((int) group);
      found.add(part == null ? null : Bytes.of(part));
    }
    return found;
  }

  public static Text replace(
      Text text, Pattern pattern, String replacement, Searcher searcher, TextBuffer out) {
    return out.set(
        searcher.search(text, pattern).replaceAll(Matcher.quoteReplacement(replacement)));
  }

  public static long count(Text text, Pattern pattern, Searcher searcher) {
    Matcher match = searcher.search(text, pattern);
    long count = 0;
    while (match.find()) {
      count++;
    }
    return count;
  }

  public static long position(String text, Pattern pattern) {
    Matcher match = pattern.matcher(text);
    return match.find() ? text.codePointCount(0, match.start()) + 1L : 0;
  }

  public static Map<Object, @Nullable Object> toMap(
      String text, Pattern betweenPairs, Pattern betweenKeyAndValue) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (String pair : text.isEmpty() ? new String[0] : betweenPairs.split(text, 0)) {
      String[] sides = betweenKeyAndValue.split(pair, 2);
      map.put(Bytes.of(sides[0]), sides.length < 2 ? null : Bytes.of(sides[1]));
    }
    return map;
  }
}
