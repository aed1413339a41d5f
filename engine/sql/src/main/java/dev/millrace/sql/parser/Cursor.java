package dev.millrace.sql.parser;

import static dev.millrace.sql.parser.QueryGrammarConstants.*;

import dev.millrace.runtime.util.Suggestions;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserUtil;

/**
 * Walks the tokens of a script. Statements are read word by word, so that their words need not be
 * reserved; queries and expressions are handed to Calcite's grammar, which moves the same position.
 */
final class Cursor {
  private static final int NAME_LENGTH = 256;
  private static final int MOST_NAME_PARTS = 3;

  private final ScriptText script;
  private final Grammar grammar;

  /** A production of the grammar. */
  interface Production<T> {
    T parse(QueryGrammar grammar) throws ParseException;
  }

  /** Lets the grammar call back. */
  final class Grammar extends QueryGrammar {
    Grammar() {
      super(new StringReader(""));
    }

    Cursor cursor() {
      return Cursor.this;
    }
  }

  /** Starts after the given token. */
  Cursor(ScriptText script, Token before) {
    this.script = script;
    grammar = new Grammar();
    grammar.token = before;
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setUnquotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(NAME_LENGTH);
    grammar.setConformance(Dialect.FLINK);
  }

  /** The next token is number 1, and the last one read is number 0. */
  Token peek(int ahead) {
    return grammar.getToken(ahead);
  }

  Token next() {
    return grammar.getNextToken();
  }

  Place place() {
    return script.placeOf(peek(1));
  }

  boolean atStatementEnd() {
    return peek(1).kind == EOF || peek(1).kind == SEMICOLON;
  }

  /** Whether these words or signs come next, in any letter case. */
  boolean at(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!words[i].equalsIgnoreCase(peek(i + 1).image)) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... words) {
    boolean found = at(words);
    for (int i = 0; found && i < words.length; i++) {
      next();
    }
    return found;
  }

  void expect(String... words) {
    for (String word : words) {
      oneOf(word);
    }
  }

  /** Reads one of the words, and returns it as it is given here. */
  String oneOf(String... words) {
    for (String word : words) {
      if (accept(word)) {
        return word;
      }
    }
    throw expected(words);
  }

  ScriptException expected(String... words) {
    List<String> wanted = List.of(words);
    String meant =
        peek(1).kind == IDENTIFIER && peek(1).image.length() > 2
            ? Suggestions.didYouMean(peek(1).image, wanted).strip()
            : "";
    return unexpected(
        meant.isEmpty() ? "Expected " + SyntaxErrors.alternatives(wanted) + "." : meant);
  }

  ScriptException unexpected(String mend) {
    return SyntaxErrors.unexpected(script, peek(1), mend);
  }

  void endStatement() {
    if (!atStatementEnd()) {
      throw SyntaxErrors.after(
          script, peek(0), "Check the clause before it, or end the statement with ';'.", List.of());
    }
    accept(";");
  }

  /** The next token in upper case, without reading it. */
  String word() {
    return peek(1).image.toUpperCase(Locale.ROOT);
  }

  boolean atString() {
    return peek(1).kind == QUOTED_STRING;
  }

  String string() {
    if (!atString()) {
      throw unexpected("Expected a string in single quotes.");
    }
    return SqlParserUtil.parseString(next().image);
  }

  Name name() {
    Place place = place();
    return new Name(List.of(parse(QueryGrammar::Identifier)), place);
  }

  Name qualifiedName() {
    Place place = place();
    List<String> parts = new ArrayList<>();
    do {
      parts.add(name().last());
    } while (parts.size() < MOST_NAME_PARTS && accept("."));
    return new Name(List.copyOf(parts), place);
  }

  /** Reads items that commas separate, and the sign that closes them. */
  <T> List<T> listUntil(String closing, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    while (true) {
      items.add(item.get());
      if (oneOf(",", closing).equals(closing)) {
        return items;
      }
      if (at(closing)) {
        throw unexpected("Remove the comma before it.");
      }
    }
  }

  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    return listUntil(")", item);
  }

  /** The text up to the sign or the end of the statement, as it is written. */
  String textUntil(String sign) {
    Token first = peek(1);
    if (at(sign) || atStatementEnd()) {
      throw unexpected("Expected a string in single quotes.");
    }
    while (!at(sign) && !atStatementEnd()) {
      if (peek(1) instanceof Lexer.Unreadable) {
        throw unexpected("");
      }
      next();
    }
    return script.between(first, peek(0));
  }

  Fragment query() {
    return fragment(QueryGrammar::WholeQuery);
  }

  Fragment expression() {
    return fragment(QueryGrammar::WholeExpression);
  }

  private Fragment fragment(Production<SqlNode> production) {
    Token before = peek(0);
    parse(production);
    return new Fragment(script, before, peek(0), production);
  }

  <T> T parse(Production<T> production) {
    try {
      return production.parse(grammar);
    } catch (ParseException failure) {
      throw failure.currentToken == null
          ? unexpected("Check the clause before it.")
          : SyntaxErrors.of(script, failure);
    } catch (CalciteContextException failure) {
      String complaint =
          Place.complaint(failure)
              .replace("under the current SQL conformance level", "in Flink's dialect");
      throw place().of(failure).refuse(complaint + ". Write it another way.");
    } catch (ScriptException placed) {
      throw placed;
    } catch (RuntimeException badLiteral) {
      throw script.placeOf(peek(0)).refuse("This cannot be read. Check its form and its range.");
    }
  }
}
