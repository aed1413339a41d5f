package dev.millrace.cli.shell;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Cuts half-written SQL into tokens, which the real parser would refuse. */
final class SqlText {
  enum Kind {
    COMMENT,
    STRING,
    NAME,
    /** A string or comment that the text ends in. */
    UNCLOSED,
    NUMBER,
    WORD,
    SYMBOL
  }

  record Token(Kind kind, String text, int start, int end) {}

  /** One group for each kind, in their order. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)((?:--|//)[^\\n]*+|/\\*.*?\\*/)|('[^']*+')|(`[^`\\n]*+`)|('.*+|/\\*.*+)"
              + "|(\\d[\\d.]*+)|([\\p{L}_$][\\p{L}\\d_$]*+)|(\\S)");

  private static final Pattern OPEN_SET = Pattern.compile("STATEMENT SET (?!.*(;|BEGIN) END ;)");

  private SqlText() {}

  static List<Token> tokens(String text) {
    return TOKEN.matcher(text).results().map(SqlText::token).toList();
  }

  /** The tokens without comments, in upper case, with one space between them. */
  static String essence(String text) {
    return tokens(text).stream()
        .filter(token -> token.kind != Kind.COMMENT)
        .map(
            token ->
                switch (token.kind) {
                  case STRING, NAME, UNCLOSED -> "?";
                  default -> token.text.toUpperCase(Locale.ROOT);
                })
        .collect(Collectors.joining(" "));
  }

  /** Whether Enter should run the text, rather than start another line. */
  static boolean isComplete(String text) {
    String essence = essence(text);
    return essence.isEmpty()
        || ShellCommand.of(text) != null
        || (essence.endsWith(";") && !OPEN_SET.matcher(essence).find());
  }

  private static Token token(MatchResult match) {
    int group = 1;
    while (match.group(group) == null) {
      group++;
    }
    return new Token(Kind.values()[group - 1], match.group(), match.start(), match.end());
  }
}
