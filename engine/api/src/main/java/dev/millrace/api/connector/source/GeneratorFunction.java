package dev.millrace.api.connector.source;

import dev.millrace.api.functions.Function;

/** Makes the record that has a given number. Each subtask has a copy of its own. */
@FunctionalInterface
public interface GeneratorFunction<T, O> extends Function {
  default void open(SourceReaderContext context) throws Exception {}

  default void close() throws Exception {}

  O map(T value) throws Exception;
}
