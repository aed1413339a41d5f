package dev.millrace.sql.parser;

import dev.millrace.runtime.row.DataType;

/** Reads a type that stands alone, as in a hint. */
public final class TypeText {
  private TypeText() {}

  public static DataType parse(String text) {
    ScriptText script = new ScriptText("type", text);
    Cursor cursor = new Cursor(script, Lexer.tokenize(script));
    DataType type = new TypeParser(cursor).type();
    cursor.endStatement();
    return type;
  }
}
