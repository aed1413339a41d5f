package dev.millrace.runtime.table;

/**
 * A value of the {@code connector} option, found through {@link java.util.ServiceLoader}. Both
 * methods check all options, and throw {@link OptionException} or another {@link
 * dev.millrace.api.RefusedException}. The planner itself reads {@code connector}, {@code
 * scan.parallelism} and {@code sink.parallelism}, and does not pass them on.
 */
public interface TableConnector {
  String name();

  TableSource source(TableDefinition table);

  TableSink sink(TableDefinition table);
}
