package dev.millrace.api.table;

import dev.millrace.api.table.expressions.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of a {@link Table}. */
public final class ResolvedSchema {
  private final List<String> names;
  private final List<DataType> types;

  public ResolvedSchema(List<String> names, List<DataType> types) {
    this.names = List.copyOf(names);
    this.types = List.copyOf(types);
  }

  public int getColumnCount() {
    return names.size();
  }

  public List<String> getColumnNames() {
    return names;
  }

  public List<DataType> getColumnDataTypes() {
    return types;
  }

  @Override
  public String toString() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> "  " + SqlText.name(names.get(i)) + " " + types.get(i))
        .collect(Collectors.joining(",\n", "(\n", "\n)"));
  }
}
