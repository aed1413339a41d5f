package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.expressions.SqlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A connector's table, as CREATE TABLE would declare it. */
public final class TableDescriptor {
  private final String definition;

  private TableDescriptor(String definition) {
    this.definition = definition;
  }

  public static Builder forConnector(String connector) {
    return new Builder().option("connector", connector);
  }

  String toSql() {
    return definition;
  }

  /** Collects the parts of a table. */
  public static final class Builder {
    private final Map<String, String> options = new LinkedHashMap<>();
    private Schema schema = Schema.derived();
    private List<String> partitionKeys = List.of();

    private Builder() {}

    public Builder schema(Schema columns) {
      schema = columns;
      return this;
    }

    public Builder option(String key, String value) {
      options.put(key, value);
      return this;
    }

    public Builder format(String format) {
      return option("format", format);
    }

    public Builder partitionedBy(String... keys) {
      partitionKeys = List.of(keys);
      return this;
    }

    public TableDescriptor build() {
      if (schema.columns().isEmpty()) {
        throw new RefusedException("The table descriptor has no columns. Give it a schema.");
      }
      String partitions =
          partitionKeys.isEmpty() ? "" : " PARTITIONED BY (" + SqlText.names(partitionKeys) + ")";
      return new TableDescriptor(
          options.entrySet().stream()
              .map(
                  option ->
                      SqlText.string(option.getKey()) + " = " + SqlText.string(option.getValue()))
              .collect(Collectors.joining(",\n", schema.toSql() + partitions + " WITH (\n", ")")));
    }
  }
}
