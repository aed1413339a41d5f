package dev.millrace.cli.shell;

import dev.millrace.cli.shell.SqlText.Token;
import dev.millrace.sql.script.ShellSession;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Tells the line editor where SQL ends, how to colour it and how to complete it. */
final class SqlEditing implements Parser, Highlighter, Completer {
  private static final Set<String> KEYWORDS =
      Set.of(
          """
          ADD ALL ALTER AND ARRAY AS ASC BEGIN BETWEEN BIGINT BOOLEAN BY BYTES CASE CAST COLUMNS
          CREATE CROSS CUMULATE CURRENT DATABASE DATABASES DATE DAY DECIMAL DEFINE DESC DESCRIBE
          DESCRIPTOR DISTINCT DOUBLE DROP ELSE END ENFORCED EXCEPT EXECUTE EXISTS EXPLAIN FALSE FLOAT
          FOR FROM FULL FUNCTION FUNCTIONS GROUP HAVING HELP HOP HOUR IF IN INNER INSERT INT INTERSECT
          INTERVAL INTO IS JAR JOIN KEY LATERAL LEFT LIKE LIMIT MAP MATCH_RECOGNIZE MEASURES METADATA
          MINUTE NOT NULL OF ON OR ORDER OUTER OVER PARTITION PARTITIONED PATTERN PRECEDING PRIMARY
          QUIT RANGE RESET RIGHT ROW ROWS SECOND SELECT SESSION SET SHOW SMALLINT STATEMENT STRING
          SYSTEM_TIME TABLE TABLES TEMPORARY THEN TIME TIMESTAMP TIMESTAMP_LTZ TINYINT TRUE TUMBLE
          UNBOUNDED UNION UNNEST USE USING VALUES VARCHAR VIEW VIEWS WATERMARK WHEN WHERE WITH
          """
              .strip()
              .split("\\s+"));

  private static final Pattern BEFORE_TABLE =
      Pattern.compile("\\b(FROM|JOIN|INTO|TABLE|VIEW|DESCRIBE)$");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");

  private final ShellSession session;

  SqlEditing(ShellSession session) {
    this.session = session;
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !SqlText.isComplete(line)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    int start = cursor;
    while (start > 0 && Character.isJavaIdentifierPart(line.charAt(start - 1))) {
      start--;
    }
    return new Typed(line, cursor, line.substring(start, cursor));
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  @Override
  public AttributedString highlight(LineReader reader, String buffer) {
    AttributedStringBuilder styled = new AttributedStringBuilder().tabs(4);
    int end = 0;
    for (Token token : SqlText.tokens(buffer)) {
      styled.append(buffer.substring(end, token.start())).append(token.text(), style(token));
      end = token.end();
    }
    return styled.append(buffer.substring(end)).toAttributedString();
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String before = SqlText.essence(line.line().substring(0, line.cursor() - line.wordCursor()));
    Set<String> words = new TreeSet<>(session.tables().keySet());
    boolean wantsTable = BEFORE_TABLE.matcher(before).find();
    if (!wantsTable) {
      words.addAll(columns(line.line()));
    }
    for (String name : words) {
      boolean plain = PLAIN_NAME.matcher(name).matches() && !isKeyword(name);
      String typed = plain ? name : "`" + name.replace("`", "``") + "`";
      candidates.add(
          new Candidate(typed, Cells.printable(name), null, null, null, null, wantsTable));
    }
    if (!wantsTable && !line.word().isEmpty() && !before.endsWith(".")) {
      Set<String> language = new TreeSet<>(KEYWORDS);
      language.addAll(session.functions());
      language.forEach(
          word ->
              candidates.add(
                  new Candidate(word, word, null, null, null, null, KEYWORDS.contains(word))));
    }
  }

  /** Those of the tables that the statement names, or of all while it names none. */
  private Collection<String> columns(String statement) {
    Set<String> named =
        SqlText.tokens(statement).stream()
            .map(token -> token.text().replace("`", ""))
            .filter(session.tables()::containsKey)
            .collect(Collectors.toSet());
    return session.tables().entrySet().stream()
        .filter(table -> named.isEmpty() || named.contains(table.getKey()))
        .flatMap(table -> table.getValue().stream())
        .toList();
  }

  private static boolean isKeyword(String word) {
    return KEYWORDS.contains(word.toUpperCase(Locale.ROOT));
  }

  private static AttributedStyle style(Token token) {
    AttributedStyle plain = AttributedStyle.DEFAULT;
    return switch (token.kind()) {
      case COMMENT -> plain.faint();
      case STRING, UNCLOSED -> plain.foreground(AttributedStyle.GREEN);
      case NUMBER -> plain.foreground(AttributedStyle.MAGENTA);
      case WORD -> isKeyword(token.text()) ? plain.bold().foreground(AttributedStyle.BLUE) : plain;
      case NAME, SYMBOL -> plain;
    };
  }

  /** A buffer, and the part of a word that stands before its cursor. */
  private record Typed(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
