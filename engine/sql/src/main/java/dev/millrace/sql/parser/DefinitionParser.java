package dev.millrace.sql.parser;

import dev.millrace.sql.parser.Statement.IfExists;
import dev.millrace.sql.parser.Statement.Relation;
import java.util.List;
import java.util.Map;

/** Reads CREATE, DROP, ALTER and USE, each after its first word. */
final class DefinitionParser {
  private static final String FUNCTIONS =
      "ALTER FUNCTION is not supported. Drop the function and create it again.";
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "CATALOG", "Catalogs other than default_catalog are not supported. Use CREATE DATABASE.",
          "FUNCTION", FUNCTIONS,
          "SYSTEM", FUNCTIONS,
          "MATERIALIZED", "MATERIALIZED TABLE is not supported. Use CREATE TABLE ... AS SELECT.",
          "MODEL", "MODEL statements are not supported. Remove this one.",
          "CONNECTION", "CONNECTION statements are not supported. Give the options to the table.");

  private final Cursor cursor;
  private final TableParser tables;

  DefinitionParser(Cursor cursor) {
    this.cursor = cursor;
    this.tables = new TableParser(cursor);
  }

  Statement create() {
    boolean replace = cursor.accept("OR", "REPLACE");
    boolean temporary = cursor.accept("TEMPORARY");
    if (FunctionParser.applies(cursor)) {
      return FunctionParser.create(cursor, temporary, replace);
    }
    String object = object();
    IfExists ifExists = replace ? IfExists.REPLACE : IfExists.REFUSE;
    if (cursor.accept("IF", "NOT")) {
      cursor.expect("EXISTS");
      ifExists = IfExists.KEEP;
    }
    Name name = cursor.qualifiedName();
    return switch (object) {
      case "TABLE" -> table(name, temporary, ifExists);
      case "VIEW" -> {
        List<Name> columns = cursor.at("(") ? cursor.parenthesized(cursor::name) : List.of();
        tables.comment();
        cursor.expect("AS");
        yield new Statement.CreateView(name, temporary, ifExists, columns, cursor.query());
      }
      default -> {
        tables.comment();
        if (cursor.accept("WITH")) {
          tables.options();
        }
        yield new Statement.CreateDatabase(name, ifExists);
      }
    };
  }

  Statement drop() {
    boolean temporary = cursor.accept("TEMPORARY");
    if (FunctionParser.applies(cursor)) {
      return FunctionParser.drop(cursor, temporary);
    }
    String object = object();
    boolean mustExist = !cursor.accept("IF", "EXISTS");
    Name name = cursor.qualifiedName();
    if (object.equals("DATABASE")) {
      return new Statement.DropDatabase(
          name, mustExist, !cursor.accept("RESTRICT") && cursor.accept("CASCADE"));
    }
    return new Statement.Drop(Relation.valueOf(object), name, temporary, mustExist);
  }

  Statement alter() {
    refuseUnsupported();
    String object = cursor.oneOf("TABLE", "VIEW", "DATABASE");
    if (object.equals("DATABASE")) {
      Name database = cursor.qualifiedName();
      cursor.expect("SET");
      tables.options();
      return new Statement.AlterDatabase(database);
    }
    Relation relation = Relation.valueOf(object);
    boolean mustExist = !cursor.accept("IF", "EXISTS");
    Name name = cursor.qualifiedName();
    if (cursor.accept("RENAME", "TO")) {
      return new Statement.Rename(relation, name, mustExist, cursor.qualifiedName());
    }
    if (relation == Relation.TABLE) {
      return new Statement.AlterTable(name, mustExist, tables.alterations());
    }
    cursor.expect("AS");
    return new Statement.AlterView(name, cursor.query());
  }

  Statement use() {
    if (cursor.at("MODULES") && cursor.peek(2).kind == QueryGrammarConstants.IDENTIFIER) {
      throw cursor.place().refuse("USE MODULES is not supported. Remove the statement.");
    }
    return cursor.accept("CATALOG")
        ? new Statement.UseCatalog(cursor.name())
        : new Statement.UseDatabase(cursor.qualifiedName());
  }

  private Statement table(Name name, boolean temporary, IfExists ifExists) {
    TableSyntax table = tables.definition();
    LikeClause like = cursor.accept("LIKE") ? tables.like() : null;
    Statement.CreateTable create =
        new Statement.CreateTable(name, temporary, ifExists, table, like);
    return like == null && cursor.accept("AS")
        ? new Statement.CreateTableAs(create, cursor.query())
        : create;
  }

  private String object() {
    refuseUnsupported();
    return cursor.oneOf("TABLE", "VIEW", "DATABASE");
  }

  private void refuseUnsupported() {
    String refusal = UNSUPPORTED.get(cursor.word());
    if (refusal != null) {
      throw cursor.place().refuse(refusal);
    }
  }
}
