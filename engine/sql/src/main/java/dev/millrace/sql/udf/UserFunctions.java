package dev.millrace.sql.udf;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.functions.AggregateFunction;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.parser.Place;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** The functions that a session has registered. Their names are the same in any letter case. */
public final class UserFunctions {
  /** Where a function lives, in the order of precedence. Built-in functions come after SYSTEM. */
  public enum Scope {
    SYSTEM,
    TEMPORARY,
    PERMANENT
  }

  private record Path(Scope scope, String database, String name) {}

  private final Supplier<String> currentDatabase;
  private final Map<Path, UserFunction> functions = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final FunctionJars jars = new FunctionJars();

  public UserFunctions(Supplier<String> currentDatabase) {
    this.currentDatabase = currentDatabase;
  }

  public FunctionJars jars() {
    return jars;
  }

  public static UserDefinedFunction instantiate(Class<? extends UserDefinedFunction> type) {
    try {
      Constructor<? extends UserDefinedFunction> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (InvocationTargetException | LinkageError e) {
      throw new RefusedException(
          "Making a %s failed: %s"
              .formatted(type.getName(), Objects.requireNonNullElse(e.getCause(), e)),
          e);
    } catch (ReflectiveOperationException e) {
      throw new RefusedException(
          type.getName()
              + " cannot be made. Use a static class with a constructor without parameters.",
          e);
    }
  }

  /** Registers a temporary function. The name may start with a database. */
  public void register(String name, UserDefinedFunction function, boolean system) {
    register(parts(name), function, system ? Scope.SYSTEM : Scope.TEMPORARY);
  }

  public void register(List<String> name, UserDefinedFunction function, Scope scope) {
    Path path = path(name, scope, currentDatabase.get());
    if (functions.containsKey(path)) {
      throw new RefusedException(
          "A function named '%s' exists already. Drop it first, or choose another name."
              .formatted(path.name()));
    }
    // Plans tell functions apart by name, so one that is used again gets a number.
    int use = uses.getOrDefault(path.name(), 0) + 1;
    functions.put(
        path, new UserFunction(use == 1 ? path.name() : path.name() + "#" + use, function));
    uses.put(path.name(), use);
  }

  public boolean contains(List<String> name, Scope scope) {
    return functions.containsKey(path(name, scope, currentDatabase.get()));
  }

  /** Drops a temporary function, and tells whether it existed. */
  public boolean drop(String name, boolean system) {
    return drop(parts(name), system ? Scope.SYSTEM : Scope.TEMPORARY);
  }

  public boolean drop(List<String> name, Scope scope) {
    return functions.remove(path(name, scope, currentDatabase.get())) != null;
  }

  public void dropDatabase(String database) {
    functions
        .keySet()
        .removeIf(path -> path.scope() != Scope.SYSTEM && path.database().equals(database));
  }

  /** The names that need no database, sorted. */
  public List<String> names() {
    return functions.keySet().stream()
        .filter(
            path -> path.scope() == Scope.SYSTEM || path.database().equals(currentDatabase.get()))
        .map(Path::name)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * The operator for a name in a query, unless it is unknown or stands for a built-in function.
   *
   * @param parameters the job's, written as {@code key:value,key:value}
   */
  public @Nullable SqlOperator find(
      List<String> name, String database, String parameters, Place place) {
    for (Scope scope : Scope.values()) {
      UserFunction function = functions.get(path(name, scope, database));
      boolean hidden =
          function == null
              || (scope == Scope.SYSTEM
                  ? name.size() > 1
                  : name.size() == 1
                      && FunctionTable.names().contains(name.get(0).toUpperCase(Locale.ROOT)));
      if (function != null && !hidden) {
        return function.original instanceof AggregateFunction<?, ?>
            ? new UserAggregate(function, entries(parameters), place)
            : new UserOperator(function, entries(parameters), place);
      }
    }
    return null;
  }

  private static Map<String, String> entries(String text) {
    return Arrays.stream(text.split(",", -1))
        .map(entry -> entry.split(":", 2))
        .filter(pair -> pair.length == 2)
        .collect(
            Collectors.toUnmodifiableMap(
                pair -> pair[0].strip(), pair -> pair[1].strip(), (first, last) -> last));
  }

  private static List<String> parts(String name) {
    return List.of(name.replace("`", "").split("\\.", -1));
  }

  private static Path path(List<String> name, Scope scope, String inUse) {
    String database = name.size() > 1 ? name.get(name.size() - 2) : inUse;
    return new Path(
        scope,
        scope == Scope.SYSTEM ? "" : database,
        name.get(name.size() - 1).toLowerCase(Locale.ROOT));
  }
}
