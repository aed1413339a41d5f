package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Scope;
import dev.millrace.api.table.expressions.SqlText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns, watermark and key of a table. Where it declares no physical column, a stream's own
 * fields come first.
 */
public record Schema(List<Column> columns, @Nullable Watermark watermark, List<String> primaryKey) {
  /** Where a column's values come from. */
  public enum Kind {
    PHYSICAL,
    COMPUTED,
    METADATA
  }

  /** A column. Its definition is what follows its name in CREATE TABLE. */
  public record Column(String name, Kind kind, String definition) {}

  /** The event-time column, and the SQL that gives its watermark. */
  public record Watermark(String column, String sql) {}

  public static Builder newBuilder() {
    return new Builder();
  }

  public static Schema derived() {
    return newBuilder().build();
  }

  /** The parenthesized part of CREATE TABLE. */
  public String toSql() {
    List<String> parts = new ArrayList<>();
    columns.forEach(column -> parts.add(SqlText.name(column.name) + " " + column.definition));
    if (watermark != null) {
      parts.add("WATERMARK FOR " + SqlText.name(watermark.column) + " AS " + watermark.sql);
    }
    if (!primaryKey.isEmpty()) {
      parts.add("PRIMARY KEY (" + SqlText.names(primaryKey) + ") NOT ENFORCED");
    }
    return "(\n" + String.join("\n, ", parts) + "\n)";
  }

  /** Collects the parts of a schema. A type or an expression given as a string is SQL. */
  public static final class Builder {
    private static final Scope NAMES =
        function -> {
          throw new RefusedException(
              "A schema calls functions only by name. Register the function first.");
        };

    private final List<Column> columns = new ArrayList<>();
    private @Nullable Watermark watermark;
    private List<String> primaryKey = List.of();

    private Builder() {}

    public Builder column(String name, DataType type) {
      return column(name, type.toString());
    }

    public Builder column(String name, String type) {
      return add(name, Kind.PHYSICAL, type);
    }

    public Builder columnByExpression(String name, Expression expression) {
      return columnByExpression(name, expression.toSql(NAMES));
    }

    public Builder columnByExpression(String name, String sql) {
      return add(name, Kind.COMPUTED, "AS " + sql);
    }

    public Builder columnByMetadata(String name, DataType type) {
      return columnByMetadata(name, type.toString());
    }

    public Builder columnByMetadata(String name, String type) {
      return columnByMetadata(name, type, name);
    }

    public Builder columnByMetadata(String name, DataType type, String key) {
      return columnByMetadata(name, type.toString(), key);
    }

    public Builder columnByMetadata(String name, String type, String key) {
      return columnByMetadata(name, type, key, false);
    }

    public Builder columnByMetadata(String name, DataType type, String key, boolean virtual) {
      return columnByMetadata(name, type.toString(), key, virtual);
    }

    public Builder columnByMetadata(String name, String type, String key, boolean virtual) {
      return add(
          name,
          Kind.METADATA,
          type + " METADATA FROM " + SqlText.string(key) + (virtual ? " VIRTUAL" : ""));
    }

    public Builder watermark(String column, Expression expression) {
      return watermark(column, expression.toSql(NAMES));
    }

    public Builder watermark(String column, String sql) {
      watermark = new Watermark(column, sql);
      return this;
    }

    public Builder primaryKey(String... names) {
      return primaryKey(List.of(names));
    }

    public Builder primaryKey(List<String> names) {
      primaryKey = List.copyOf(names);
      return this;
    }

    public Schema build() {
      return new Schema(List.copyOf(columns), watermark, primaryKey);
    }

    private Builder add(String name, Kind kind, String definition) {
      columns.add(new Column(name, kind, definition));
      return this;
    }
  }
}
