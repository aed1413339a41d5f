package dev.millrace.sql.plan;

import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.row.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a planned stream.
 *
 * @param origin what the column holds, in terms of table columns, such as {@code bid.price} or
 *     {@code SUM(bid.price)}. Renaming and moving leave it alone, so state is described by it.
 */
public record Column(
    String name, DataType type, String origin, TimeKind time, @Nullable WindowColumn window) {
  private static final int LONGEST_ORIGIN = 200;

  public Column {
    // Origins nest, and would otherwise double with each view that uses a column twice.
    origin = Digests.abbreviate(origin, LONGEST_ORIGIN);
  }

  public static Column of(String name, DataType type, String origin) {
    return new Column(name, type, origin, TimeKind.NONE, null);
  }

  /** Describes the stored form of a row of these columns. */
  public static Part stored(@Nullable String name, List<Column> columns) {
    return Part.of(
        Part.Form.GROUP,
        name,
        columns.stream()
            .map(column -> Part.typed(Part.Form.SQL, column.shownName(), column.type))
            .toList());
  }

  /** A name that the planner has made up says less than the origin. */
  private String shownName() {
    return name.startsWith("$") || name.startsWith("EXPR$") ? origin : name;
  }

  /** The same values, as neither a time attribute nor a window column. */
  public Column plain() {
    return of(name, type, origin);
  }

  public Column withName(String newName) {
    return new Column(newName, type, origin, time, window);
  }

  public Column withType(DataType newType) {
    return new Column(name, newType, origin, time, window);
  }

  public Column withOrigin(String newOrigin) {
    return new Column(name, type, newOrigin, time, window);
  }

  public Column withTime(TimeKind newTime) {
    return new Column(name, type, origin, newTime, window);
  }

  public Column withWindow(@Nullable WindowColumn newWindow) {
    return new Column(name, type, origin, time, newWindow);
  }

  public boolean is(WindowColumn.Part part) {
    return window != null && window.part() == part;
  }
}
