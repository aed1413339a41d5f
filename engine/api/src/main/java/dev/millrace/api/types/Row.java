package dev.millrace.api.types;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table, with the kind of change that it makes. Its fields are reached by position or by
 * name, as it was created. Rows that come from the engine allow both.
 */
@SuppressWarnings({"TypeParameterUnusedInFormals", "unchecked"}) // Callers choose a field's type.
public final class Row implements Serializable {
  private RowKind kind;
  private final @Nullable Object @Nullable [] byPosition;
  private final @Nullable Map<String, Integer> positions;
  private final @Nullable Map<String, @Nullable Object> byName;

  public Row(int arity) {
    this(RowKind.INSERT, arity);
  }

  public Row(RowKind kind, int arity) {
    this(kind, new Object[arity], null, null);
  }

  private Row(
      RowKind kind,
      @Nullable Object @Nullable [] byPosition,
      @Nullable Map<String, Integer> positions,
      @Nullable Map<String, @Nullable Object> byName) {
    this.kind = Objects.requireNonNull(kind);
    this.byPosition = byPosition;
    this.positions = positions;
    this.byName = byName;
  }

  public static Row of(@Nullable Object... values) {
    return ofKind(RowKind.INSERT, values);
  }

  public static Row ofKind(RowKind kind, @Nullable Object... values) {
    return new Row(kind, Arrays.copyOf(values, values.length, Object[].class), null, null);
  }

  public static Row withPositions(int arity) {
    return new Row(arity);
  }

  public static Row withPositions(RowKind kind, int arity) {
    return new Row(kind, arity);
  }

  public static Row withNames() {
    return withNames(RowKind.INSERT);
  }

  public static Row withNames(RowKind kind) {
    return new Row(kind, null, null, new HashMap<>());
  }

  /** A row that allows both kinds of access. It keeps both arguments, so rows can share a map. */
  public static Row withNamedPositions(
      RowKind kind, @Nullable Object[] values, Map<String, Integer> positions) {
    return new Row(kind, values, positions, null);
  }

  /** A row with the same values. */
  public static Row copy(Row row) {
    return new Row(
        row.kind,
        row.byPosition == null ? null : row.byPosition.clone(),
        row.positions,
        row.byName == null ? null : new HashMap<>(row.byName));
  }

  public static Row project(Row row, int[] fields) {
    return ofKind(row.kind, Arrays.stream(fields).mapToObj(row::getField).toArray());
  }

  public static Row project(Row row, String[] names) {
    Row projected = withNames(row.kind);
    for (String name : names) {
      projected.setField(name, row.getField(name));
    }
    return projected;
  }

  public static Row join(Row first, Row... rest) {
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(first.positioned()));
    for (Row row : rest) {
      Collections.addAll(values, row.positioned());
    }
    return ofKind(first.kind, values.toArray());
  }

  public RowKind getKind() {
    return kind;
  }

  public void setKind(RowKind kind) {
    this.kind = Objects.requireNonNull(kind);
  }

  public int getArity() {
    return byName != null ? byName.size() : positioned().length;
  }

  public @Nullable Object getField(int position) {
    return positioned()[position];
  }

  public @Nullable Object getField(String name) {
    return byName != null ? byName.get(name) : getField(position(name));
  }

  public <T> @Nullable T getFieldAs(int position) {
    return (T) getField(position);
  }

  public <T> @Nullable T getFieldAs(String name) {
    return (T) getField(name);
  }

  public void setField(int position, @Nullable Object value) {
    positioned()[position] = value;
  }

  public void setField(String name, @Nullable Object value) {
    if (byName != null) {
      byName.put(name, value);
    } else {
      setField(position(name), value);
    }
  }

  /** The names of a row that is reached by name alone or, if asked for, both ways; else null. */
  public @Nullable Set<String> getFieldNames(boolean includeNamedPositions) {
    if (byName != null) {
      return byName.keySet();
    }
    return includeNamedPositions && positions != null
        ? Collections.unmodifiableSet(positions.keySet())
        : null;
  }

  public void clear() {
    if (byName != null) {
      byName.clear();
    } else {
      Arrays.fill(positioned(), null);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && kind == that.kind
        && Objects.equals(getFieldNames(false), that.getFieldNames(false))
        && Arrays.deepEquals(orderedValues(), that.orderedValues());
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.deepHashCode(orderedValues()) + kind.ordinal();
  }

  @Override
  public String toString() {
    if (byName == null) {
      return kind.shortString() + Arrays.deepToString(byPosition);
    }
    StringJoiner text = new StringJoiner(", ", kind.shortString() + "{", "}");
    byName.forEach(
        (name, value) -> {
          String listed = Arrays.deepToString(new Object[] {value});
          text.add(name + "=" + listed.substring(1, listed.length() - 1));
        });
    return text.toString();
  }

  private @Nullable Object[] orderedValues() {
    return byName == null ? positioned() : new TreeMap<>(byName).values().toArray();
  }

  private @Nullable Object[] positioned() {
    if (byPosition == null) {
      throw new IllegalArgumentException("This row was created with names. Use a field's name.");
    }
    return byPosition;
  }

  private int position(String name) {
    if (positions == null) {
      throw new IllegalArgumentException("This row has no names. Use a field's position.");
    }
    Integer position = positions.get(name);
    if (position == null) {
      throw new IllegalArgumentException(
          "The row has no field '" + name + "'. Its fields are " + positions.keySet() + ".");
    }
    return position;
  }
}
