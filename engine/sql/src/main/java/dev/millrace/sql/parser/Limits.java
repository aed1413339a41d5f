package dev.millrace.sql.parser;

import static dev.millrace.sql.parser.QueryGrammarConstants.*;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Bounds the size and depth of a script as its tokens go by, so that the recursive parser,
 * validator and planner only meet trees that they can walk quickly.
 */
final class Limits {
  static final int CHARACTERS = 1_000_000;
  static final int NESTING = 100;
  static final int CHAINED_OPERATORS = 2_000;
  static final int QUERY_PARTS = 1_000;
  static final int NUMBER_LENGTH = 100;

  private final ScriptText script;
  private final Deque<Integer> enclosingChains = new ArrayDeque<>();
  private int chain;
  private int queryParts;

  Limits(ScriptText script) {
    this.script = script;
    if (script.text().length() > CHARACTERS) {
      throw new Place(new ScriptText(script.fileName(), ""), 1, 1)
          .refuse(
              "The script has %d characters, and the limit is %d. Split it into several jobs."
                  .formatted(script.text().length(), CHARACTERS));
    }
  }

  void count(Token token) {
    switch (token.kind) {
      case LPAREN, LBRACKET, CASE -> {
        enclosingChains.push(chain);
        check(
            token,
            enclosingChains.size(),
            NESTING,
            "Brackets and CASE nest more than %d deep. Move the inner part into a view.");
      }
      case RPAREN, RBRACKET, END -> chain = enclosingChains.isEmpty() ? 0 : enclosingChains.pop();
      case COMMA, WHEN, THEN, ELSE ->
          chain = enclosingChains.isEmpty() ? 0 : enclosingChains.peek();
      case PLUS,
          MINUS,
          STAR,
          SLASH,
          PERCENT_REMAINDER,
          CONCAT,
          AND,
          OR,
          NOT,
          IS,
          LIKE,
          IN,
          EQ,
          NE,
          NE2,
          LT,
          LE,
          GT,
          GE,
          DOT ->
          check(
              token,
              ++chain,
              CHAINED_OPERATORS,
              "An expression chains more than %d operators. Use IN, or split it over a view.");
      case SELECT, JOIN, VALUES -> {
        chain = enclosingChains.isEmpty() ? 0 : enclosingChains.peek();
        check(
            token,
            ++queryParts,
            QUERY_PARTS,
            "The statement has more than %d SELECTs and JOINs. Split it into several INSERTs.");
      }
      case UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, APPROX_NUMERIC_LITERAL ->
          check(
              token,
              token.image.length(),
              NUMBER_LENGTH,
              "The number is longer than %d characters. Write it with an exponent.");
      case SEMICOLON -> {
        enclosingChains.clear();
        chain = 0;
        queryParts = 0;
      }
      default -> {}
    }
  }

  private void check(Token token, int value, int limit, String message) {
    if (value > limit) {
      throw script.placeOf(token).refuse(message.formatted(limit));
    }
  }
}
