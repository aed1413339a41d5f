package dev.millrace.runtime.table;

import dev.millrace.runtime.row.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * A table as a connector sees it.
 *
 * @param columns the physical ones: neither computed nor metadata
 * @param options the WITH clause, with hints applied and variables resolved; may hold secrets
 * @param zone the session's time zone
 * @param settings the job's options, as SET leaves them; may hold secrets
 */
public record TableDefinition(
    String name,
    List<Field> columns,
    List<String> primaryKey,
    List<String> partitionKeys,
    Map<String, String> options,
    ZoneId zone,
    Map<String, String> settings) {
  public TableDefinition(
      String name,
      List<Field> columns,
      List<String> primaryKey,
      List<String> partitionKeys,
      Map<String, String> options,
      ZoneId zone) {
    this(name, columns, primaryKey, partitionKeys, options, zone, Map.of());
  }

  @Override
  public String toString() {
    return name;
  }
}
