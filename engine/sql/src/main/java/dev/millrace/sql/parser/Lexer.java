package dev.millrace.sql.parser;

import static dev.millrace.sql.parser.QueryGrammarConstants.*;

import java.io.StringReader;
import java.util.Set;

/**
 * Cuts a script into a chain of tokens. Text that is no token ends the chain with an {@link
 * Unreadable}, so that an earlier mistake, which is often its cause, is reported first.
 */
final class Lexer {
  /** Calcite's keywords that Flink lacks, or that name ordinary functions in the function table. */
  private static final Set<Integer> PLAIN_NAMES =
      Set.of(
          ASOF,
          MATCH_CONDITION,
          MEASURE,
          UNSIGNED,
          UUID,
          TUMBLE,
          HOP,
          SESSION,
          TRANSLATE,
          CONVERT,
          CONTAINS_SUBSTR,
          DATE_DIFF,
          DATE_TRUNC,
          DATETIME_DIFF,
          DATETIME_TRUNC,
          TIME_DIFF,
          TIME_TRUNC,
          TIMESTAMP_DIFF,
          TIMESTAMP_TRUNC,
          STRING_AGG,
          GROUP_CONCAT,
          ARRAY_CONCAT_AGG,
          SAFE_CAST,
          STREAM,
          COLLATION_ID);

  /** Stands where the script stops making sense. */
  static final class Unreadable extends Token {
    final String problem;

    Unreadable(int line, int column, String problem) {
      this.problem = problem;
      kind = BEL;
      image = "";
      beginLine = line;
      beginColumn = column;
    }
  }

  private Lexer() {}

  /** An empty token whose successors are the script's. */
  static Token tokenize(ScriptText script) {
    Limits limits = new Limits(script);
    // The final line break lets a comment end the script, and gives an empty one a position.
    String text = script.text() + "\n";
    SimpleCharStream characters =
        new SimpleCharStream(new StringReader(text), 1, 1, text.length() + 1);
    characters.setTabSize(1);
    QueryGrammarTokenManager tokens = new QueryGrammarTokenManager(characters, BTID);
    Token head = new Token();
    Token last = head;
    do {
      last.next = read(script, tokens, characters);
      if (last.next.kind == EOF) {
        last.next.beginLine = last.endLine;
        last.next.beginColumn = last.endColumn + 1;
      }
      last = last.next;
      limits.count(last);
    } while (last.kind != EOF && !(last instanceof Unreadable));
    return head;
  }

  private static Token read(
      ScriptText script, QueryGrammarTokenManager tokens, SimpleCharStream characters) {
    Token token;
    try {
      token = tokens.getNextToken();
    } catch (TokenMgrError noToken) {
      return unreadable(script, characters.getBeginLine(), characters.getBeginColumn());
    }
    if (token.kind == QUOTE || token.kind == DOUBLE_QUOTE || token.kind == BEL) {
      return unreadable(script, token.beginLine, token.beginColumn);
    }
    if (PLAIN_NAMES.contains(token.kind)) {
      token.kind = IDENTIFIER;
    }
    return token;
  }

  private static Token unreadable(ScriptText script, int line, int column) {
    int offset = Math.min(script.offset(line, column), script.text().length() - 1);
    int character = script.text().codePointAt(offset);
    String problem =
        switch (character) {
          case '\'' ->
              "This string is never closed. End it with ', and write a quote inside it as ''.";
          case '"' ->
              "Double quotes have no meaning here. Put strings in single quotes ('text') and names"
                  + " in backticks (`name`).";
          case '`' -> "This quoted name is empty or never closed. End it with ` on the same line.";
          case '/' -> "This comment is never closed. End it with */.";
          case '‘', '’', '“', '”', '´' ->
              "This is a typographic (smart) quote, as word processors make them. Replace it with a"
                  + " straight single quote (').";
          case '#' -> "SQL has no # comments. Start a comment with --.";
          default ->
              "The character U+%04X (%s) cannot stand outside a string. Remove or retype it."
                  .formatted(character, Character.getName(character));
        };
    return new Unreadable(line, column, problem);
  }
}
