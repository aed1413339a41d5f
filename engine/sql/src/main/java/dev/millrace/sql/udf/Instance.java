package dev.millrace.sql.udf;

import dev.millrace.api.table.functions.FunctionContext;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.runtime.dataflow.TaskResources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An opened copy of a function. */
final class Instance implements AutoCloseable {
  final UserDefinedFunction copy;
  private final UserFunction function;

  private record Context(Map<String, String> parameters, ClassLoader loader)
      implements FunctionContext {
    @Override
    public @Nullable String getJobParameter(String key, @Nullable String defaultValue) {
      return parameters.containsKey(key) ? parameters.get(key) : defaultValue;
    }

    @Override
    public ClassLoader getUserCodeClassLoader() {
      return loader;
    }
  }

  Instance(UserFunction function, Map<String, String> parameters) {
    this.function = function;
    copy = function.copies.get();
    ClassLoader loader = copy.getClass().getClassLoader();
    ClassLoader former = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      copy.open(new Context(parameters, loader));
    } catch (Exception | LinkageError e) {
      throw function.failure(e);
    } finally {
      Thread.currentThread().setContextClassLoader(former);
    }
  }

  /** The copy of the calling subtask; null while a query is being planned. */
  static @Nullable Instance ofTask(UserFunction function, Map<String, String> parameters) {
    TaskResources resources = TaskResources.current();
    return resources == null
        ? null
        : resources.get(function, Instance.class, () -> new Instance(function, parameters));
  }

  @Override
  public void close() {
    try {
      copy.close();
    } catch (Exception | LinkageError e) {
      throw function.failure(e);
    }
  }
}
