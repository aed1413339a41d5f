package dev.millrace.sql.parser;

import static dev.millrace.sql.parser.QueryGrammarConstants.*;

import dev.millrace.runtime.util.Suggestions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Words a syntax error: what was found, what was wanted, and what was probably meant. */
final class SyntaxErrors {
  private static final int MOST_ALTERNATIVES = 5;

  /** A misspelling of one of these reads as an alias, so that the error shows up after it. */
  private static final List<String> CLAUSE_WORDS =
      List.of(
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "LIMIT",
          "JOIN",
          "LEFT",
          "RIGHT",
          "INNER",
          "CROSS",
          "UNION",
          "EXCEPT",
          "INTERSECT",
          "BETWEEN",
          "LIKE",
          "AND",
          "DISTINCT",
          "OVER",
          "PARTITION",
          "INTERVAL",
          "CASE",
          "WHEN",
          "THEN",
          "ELSE",
          "SELECT",
          "VALUES",
          "TABLE");

  private static final Set<Integer> STATEMENT_STARTS =
      Set.of(CREATE, INSERT, SELECT, DROP, ALTER, EXECUTE);
  private static final Set<Integer> CLAUSE_STARTS =
      Set.of(FROM, WHERE, HAVING, ON, AS, AND, OR, THEN, WHEN, ELSE, END, JOIN, UNION, SELECT);

  private static final Set<Integer> OPERATORS =
      Set.of(DOT, EQ, NE, NE2, LT, LE, GT, GE, PLUS, MINUS, STAR, SLASH, CONCAT, AND, OR);

  private SyntaxErrors() {}

  static ScriptException unexpected(ScriptText script, Token found, String mend) {
    Token suspect = found.next instanceof Lexer.Unreadable && !isWord(found) ? found.next : found;
    if (suspect instanceof Lexer.Unreadable unreadable) {
      return script.placeOf(suspect).refuse(unreadable.problem);
    }
    return script.placeOf(found).refuse("Syntax error at " + describe(script, found) + ". " + mend);
  }

  static ScriptException of(ScriptText script, ParseException failure) {
    // The grammar looks ahead, and the mistake is at the end of the longest attempt.
    int reach =
        Arrays.stream(failure.expectedTokenSequences).mapToInt(way -> way.length).max().orElse(1);
    Set<Integer> wanted =
        Arrays.stream(failure.expectedTokenSequences)
            .filter(way -> way.length == reach)
            .map(way -> way[reach - 1])
            .collect(Collectors.toSet());
    Token previous = failure.currentToken;
    for (int step = 1; step < reach; step++) {
      previous = previous.next;
    }
    Token found = previous.next;
    if (wanted.contains(IDENTIFIER)) {
      return missingName(script, previous, wanted.contains(QUOTED_STRING));
    }
    if (previous.kind != IDENTIFIER && isWord(previous) && found.kind != IDENTIFIER && reach > 1) {
      return unexpected(script, previous, reserved(previous));
    }
    List<String> words =
        wanted.stream()
            .map(kind -> tokenImage[kind])
            .filter(image -> image.startsWith("\""))
            .map(image -> image.substring(1, image.length() - 1))
            .sorted(Comparator.naturalOrder())
            .toList();
    String mend;
    if (wanted.size() <= MOST_ALTERNATIVES && words.size() == wanted.size()) {
      mend = "Expected " + alternatives(words) + ".";
    } else if (wanted.contains(RPAREN)) {
      mend = "Expected ')', ',' or the rest of the expression.";
    } else {
      mend = wanted.contains(QUOTED_STRING) ? "Expected a string." : "Check the clause before it.";
    }
    return after(script, previous, mend, words);
  }

  /** The token after {@code previous} does not fit, and one of the two may be misspelt. */
  static ScriptException after(ScriptText script, Token previous, String mend, List<String> words) {
    Token found = previous.next;
    if (previous.kind == QUOTED_STRING && previous.endLine > previous.beginLine) {
      return script
          .placeOf(previous)
          .refuse("This string runs on to line " + previous.endLine + ". Close it with '.");
    }
    if (found.kind == EQ && found.next.kind == EQ) {
      return unexpected(script, found, "Compare with a single '='.");
    }
    if (found.kind == COLON) {
      return unexpected(script, found, "To convert a value, write CAST(value AS type).");
    }
    // The grammar leaves an operator unread if no operand follows it.
    if (OPERATORS.contains(found.kind)) {
      return missingName(script, found, found.kind != DOT);
    }
    if (STATEMENT_STARTS.contains(found.kind)) {
      return unexpected(script, found, "End the statement before it with ';'.");
    }
    for (Token suspect : List.of(found, previous)) {
      if (suspect.kind == IDENTIFIER && suspect.image.length() > 2) {
        String meant = Suggestions.didYouMean(suspect.image, CLAUSE_WORDS);
        if (suspect.equals(found) && meant.isEmpty()) {
          meant = Suggestions.didYouMean(suspect.image, words);
        }
        if (!meant.isEmpty()) {
          return unexpected(script, suspect, meant.strip());
        }
      }
    }
    return unexpected(script, found, mend);
  }

  static String alternatives(List<String> words) {
    List<String> shown =
        words.stream().map(w -> Character.isLetter(w.charAt(0)) ? w : "'" + w + "'").toList();
    int last = shown.size() - 1;
    return last == 0
        ? shown.get(0)
        : String.join(", ", shown.subList(0, last)) + " or " + shown.get(last);
  }

  static boolean isWord(Token token) {
    return token.image != null && token.image.matches("[\\p{L}_][\\p{L}\\d_$]*");
  }

  private static ScriptException missingName(ScriptText script, Token previous, boolean orValue) {
    Token found = previous.next;
    boolean clause = CLAUSE_STARTS.contains(found.kind) && orValue;
    if (isWord(found) && !clause) {
      return unexpected(script, found, reserved(found));
    }
    if (previous.kind == COMMA && (clause || found.kind == RPAREN)) {
      return unexpected(script, found, "Remove the comma before it.");
    }
    return unexpected(script, found, orValue ? "Expected an expression." : "Expected a name.");
  }

  private static String reserved(Token word) {
    return "%s is a reserved word. To use it as a name, write `%s`."
        .formatted(word.image.toUpperCase(Locale.ROOT), word.image);
  }

  private static String describe(ScriptText script, Token token) {
    if (token.kind == EOF) {
      return "the end of the script";
    }
    if (token.image.contains("'")) {
      return "a string";
    }
    int start = script.offset(token.beginLine, token.beginColumn);
    int length = Math.min(token.image.length(), 60);
    return "'" + Secrets.hideIn(script.text()).substring(start, start + length) + "'";
  }
}
