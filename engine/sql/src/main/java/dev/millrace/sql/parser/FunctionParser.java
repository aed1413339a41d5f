package dev.millrace.sql.parser;

import java.util.ArrayList;
import java.util.List;

/** Reads CREATE FUNCTION and DROP FUNCTION, each after TEMPORARY. */
final class FunctionParser {
  private FunctionParser() {}

  static boolean applies(Cursor cursor) {
    return cursor.at("FUNCTION") || cursor.at("SYSTEM");
  }

  static Statement create(Cursor cursor, boolean temporary, boolean replace) {
    boolean system = system(cursor);
    Statement.IfExists ifExists = replace ? Statement.IfExists.REPLACE : Statement.IfExists.REFUSE;
    if (cursor.accept("IF", "NOT", "EXISTS")) {
      ifExists = Statement.IfExists.KEEP;
    }
    Name name = system ? cursor.name() : cursor.qualifiedName();
    cursor.expect("AS");
    String className = cursor.string();
    if (cursor.accept("LANGUAGE") && !cursor.accept("JAVA")) {
      throw cursor.place().refuse("This language is not supported. Use LANGUAGE JAVA.");
    }
    List<String> jars = new ArrayList<>();
    if (cursor.accept("USING")) {
      do {
        cursor.expect("JAR");
        jars.add(cursor.string());
      } while (cursor.accept(","));
    }
    return new Statement.CreateFunction(name, temporary, system, ifExists, className, jars);
  }

  static Statement drop(Cursor cursor, boolean temporary) {
    boolean system = system(cursor);
    boolean mustExist = !cursor.accept("IF", "EXISTS");
    return new Statement.DropFunction(cursor.qualifiedName(), temporary, system, mustExist);
  }

  private static boolean system(Cursor cursor) {
    boolean system = cursor.accept("SYSTEM");
    cursor.expect("FUNCTION");
    return system;
  }
}
