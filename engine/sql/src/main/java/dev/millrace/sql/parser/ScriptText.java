package dev.millrace.sql.parser;

/** A script with the name of its file. */
public record ScriptText(String fileName, String text) {
  String excerpt(int line, int column) {
    return "";
  }
}
