package dev.millrace.sql.parser;

import dev.millrace.sql.parser.Statement.InsertInto;
import dev.millrace.sql.parser.Statement.Listing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a whole script, so that no statement takes effect before all are known to parse. */
public final class ScriptParser {
  private static final List<String> QUERY_STARTS =
      List.of("SELECT", "WITH", "VALUES", "TABLE", "(");
  private static final String[] EXPLAIN_DETAILS = {
    "ESTIMATED_COST", "CHANGELOG_MODE", "JSON_EXECUTION_PLAN", "PLAN_ADVICE"
  };
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "UPDATE",
          "DELETE",
          "MERGE",
          "UPSERT",
          "TRUNCATE",
          "CALL",
          "ANALYZE",
          "LOAD",
          "UNLOAD",
          "ADD",
          "REMOVE",
          "COMPILE",
          "STOP",
          "REPLACE");

  private final Cursor cursor;
  private final DefinitionParser definitions;

  private ScriptParser(ScriptText script) {
    cursor = new Cursor(script, Lexer.tokenize(script));
    definitions = new DefinitionParser(cursor);
  }

  /** The statements in order, by where they start. Throws {@link ScriptException} at a mistake. */
  public static Map<Place, Statement> parse(ScriptText script) {
    return new ScriptParser(script).statements();
  }

  private Map<Place, Statement> statements() {
    Map<Place, Statement> statements = new LinkedHashMap<>();
    while (cursor.peek(1).kind != QueryGrammarConstants.EOF) {
      if (!cursor.accept(";")) {
        statements.put(cursor.place(), statement());
        cursor.endStatement();
      }
    }
    return statements;
  }

  private Statement statement() {
    if (QUERY_STARTS.contains(cursor.word())) {
      return new Statement.Select(cursor.query());
    }
    if (cursor.accept("ADD", "JAR")) {
      return new Statement.AddJar(cursor.string());
    }
    if (UNSUPPORTED.contains(cursor.word())) {
      throw cursor
          .place()
          .refuse(
              cursor.word() + " statements are not supported in a streaming job. Remove this one.");
    }
    String verb =
        cursor.oneOf(
            "CREATE",
            "INSERT",
            "SELECT",
            "SET",
            "RESET",
            "DROP",
            "ALTER",
            "USE",
            "EXECUTE",
            "BEGIN",
            "EXPLAIN",
            "SHOW",
            "DESCRIBE",
            "DESC");
    return switch (verb) {
      case "CREATE" -> definitions.create();
      case "DROP" -> definitions.drop();
      case "ALTER" -> definitions.alter();
      case "USE" -> definitions.use();
      case "INSERT" -> insert();
      case "SET" -> set();
      case "RESET" -> {
        Place place = cursor.place();
        yield new Statement.ResetOption(cursor.atStatementEnd() ? null : text(";"), place);
      }
      case "EXECUTE" -> executable();
      case "BEGIN" -> {
        cursor.expect("STATEMENT", "SET", ";");
        yield insertsUntilEnd();
      }
      case "EXPLAIN" -> explain();
      case "SHOW" -> show();
      default -> {
        cursor.accept("EXTENDED");
        yield new Statement.Show(Listing.COLUMNS, cursor.qualifiedName(), null);
      }
    };
  }

  private Statement set() {
    if (cursor.atStatementEnd()) {
      return new Statement.Show(Listing.OPTIONS, null, null);
    }
    Place place = cursor.place();
    String key = text("=");
    cursor.expect("=");
    return new Statement.SetOption(new Option(key, text(";"), place));
  }

  /** Flink's client also takes SET's key and value without quotes. */
  private String text(String end) {
    return cursor.atString() ? cursor.string() : cursor.textUntil(end);
  }

  private Statement executable() {
    if (QUERY_STARTS.contains(cursor.word())) {
      return new Statement.Select(cursor.query());
    }
    if (cursor.at("PLAN")) {
      throw cursor.place().refuse("Compiled plans are not supported. Give the INSERT itself.");
    }
    if (cursor.oneOf("INSERT", "STATEMENT").equals("INSERT")) {
      return insert();
    }
    cursor.expect("SET", "BEGIN");
    return insertsUntilEnd();
  }

  private Statement insertsUntilEnd() {
    List<InsertInto> inserts = new ArrayList<>();
    while (cursor.oneOf("INSERT", "END").equals("INSERT")) {
      inserts.add(insert());
      if (!cursor.at("END")) {
        cursor.endStatement();
      }
    }
    return new Statement.StatementSet(inserts);
  }

  private InsertInto insert() {
    if (cursor.at("OVERWRITE")) {
      throw cursor.place().refuse("A streaming job cannot INSERT OVERWRITE. Use INSERT INTO.");
    }
    cursor.expect("INTO");
    Name table = cursor.qualifiedName();
    List<Option> hints = List.of();
    if (cursor.accept("/*+")) {
      cursor.expect("OPTIONS");
      hints = new TableParser(cursor).options();
      cursor.expect("*/");
    }
    List<Statement.StaticPartition> partition =
        cursor.accept("PARTITION") ? cursor.parenthesized(this::staticPartition) : List.of();
    boolean listsColumns =
        cursor.at("(") && QUERY_STARTS.stream().noneMatch(w -> cursor.at("(", w));
    List<Name> columns = listsColumns ? cursor.parenthesized(cursor::name) : List.of();
    if (!QUERY_STARTS.contains(cursor.word()) && !cursor.at("VALUE")) {
      throw cursor.expected("SELECT", "VALUES", "WITH");
    }
    return new InsertInto(table, hints, partition, columns, cursor.query(), onConflict());
  }

  private OnConflict onConflict() {
    if (!cursor.accept("ON", "CONFLICT", "DO")) {
      return OnConflict.DEDUPLICATE;
    }
    for (OnConflict choice : OnConflict.values()) {
      if (cursor.accept(choice.name())) {
        return choice;
      }
    }
    throw cursor.expected("DEDUPLICATE", "NOTHING", "ERROR");
  }

  private Statement.StaticPartition staticPartition() {
    Name column = cursor.name();
    cursor.expect("=");
    return new Statement.StaticPartition(column, cursor.expression());
  }

  private Statement explain() {
    if (Stream.of(EXPLAIN_DETAILS).anyMatch(cursor::at)) {
      do {
        cursor.oneOf(EXPLAIN_DETAILS);
      } while (cursor.accept(","));
    }
    cursor.accept("PLAN", "FOR");
    cursor.accept("EXECUTE");
    Place place = cursor.place();
    Statement explained = cursor.accept("CREATE") ? definitions.create() : executable();
    if (explained instanceof Statement.StatementSet set) {
      return new Statement.Explain(set.inserts());
    }
    if (explained instanceof Statement.Flow flow) {
      return new Statement.Explain(List.of(flow));
    }
    throw place.refuse("This statement has no plan. Give EXPLAIN a query or an INSERT.");
  }

  private Statement show() {
    String what =
        cursor.oneOf(
            "TABLES",
            "VIEWS",
            "COLUMNS",
            "DATABASES",
            "CATALOGS",
            "FUNCTIONS",
            "USER",
            "CURRENT",
            "CREATE");
    if (what.equals("CREATE")) {
      Statement.Relation relation = Statement.Relation.valueOf(cursor.oneOf("TABLE", "VIEW"));
      return new Statement.ShowCreate(relation, cursor.qualifiedName());
    }
    Listing listing =
        Listing.valueOf(
            switch (what) {
              case "CURRENT" -> "CURRENT_" + cursor.oneOf("CATALOG", "DATABASE");
              case "USER" -> "USER_" + cursor.oneOf("FUNCTIONS");
              default -> what;
            });
    Name owner = null;
    if (listing == Listing.COLUMNS || cursor.at("FROM") || cursor.at("IN")) {
      cursor.oneOf("FROM", "IN");
      owner = cursor.qualifiedName();
    }
    return new Statement.Show(listing, owner, nameFilter());
  }

  private Statement.@Nullable NameFilter nameFilter() {
    if (!cursor.at("NOT") && !cursor.at("LIKE") && !cursor.at("ILIKE")) {
      return null;
    }
    boolean negated = cursor.accept("NOT");
    boolean anyCase = cursor.oneOf("LIKE", "ILIKE").equals("ILIKE");
    return new Statement.NameFilter(cursor.string(), negated, anyCase);
  }
}
