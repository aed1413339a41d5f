package dev.millrace.api.typeinfo;

import dev.millrace.api.types.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The type of a {@link Row}: its fields' types and names. */
public final class RowTypeInfo extends TypeInformation<Row> {
  /** Names the fields f0, f1 and so on. */
  public RowTypeInfo(TypeInformation<?>... types) {
    this(types, IntStream.range(0, types.length).mapToObj(i -> "f" + i).toArray(String[]::new));
  }

  public RowTypeInfo(TypeInformation<?>[] types, String[] names) {
    super(Row.class, List.of(types), List.of(names), null);
    if (Set.copyOf(rowFieldNames()).size() != types.length || names.length != types.length) {
      throw new IllegalArgumentException("A row type needs one name for each field, each its own.");
    }
  }

  public int getArity() {
    return arguments().size();
  }

  public String[] getFieldNames() {
    return rowFieldNames().toArray(String[]::new);
  }

  public TypeInformation<?>[] getFieldTypes() {
    return arguments().toArray(TypeInformation<?>[]::new);
  }

  /** The position of a field, or -1. */
  public int getFieldIndex(String name) {
    return rowFieldNames().indexOf(name);
  }
}
