package dev.millrace.sql.parser;

import java.util.Optional;
import org.apache.calcite.sql.SqlNode;

/** A query or an expression of a script, known to parse. */
public final class Fragment {
  private final ScriptText script;
  private final Token before;
  private final Token last;
  private final Cursor.Production<SqlNode> production;

  Fragment(ScriptText script, Token before, Token last, Cursor.Production<SqlNode> production) {
    this.script = script;
    this.before = before;
    this.last = last;
    this.production = production;
  }

  /** A new tree for each call, since validation rewrites the one that it is given. */
  public SqlNode parse() {
    return new Cursor(script, before).parse(production);
  }

  public Place place() {
    return script.placeOf(before.next);
  }

  public String text() {
    return script.between(before.next, last);
  }

  /** Where a name or keyword first stands. */
  public Optional<Place> find(String word) {
    for (Token token = before; !token.equals(last); ) {
      token = token.next;
      if (token.image.equalsIgnoreCase(word) || token.image.equals("`" + word + "`")) {
        return Optional.of(script.placeOf(token));
      }
    }
    return Optional.empty();
  }
}
