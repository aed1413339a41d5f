package dev.millrace.sql.udf;

import dev.millrace.api.MillraceException;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.external.ExternalType;
import dev.millrace.sql.external.ExternalTypes;
import dev.millrace.sql.type.Casts;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One way to call a user's method.
 *
 * @param parameters null stands for any type
 * @param repeats whether the last parameter takes any number of arguments
 * @param leading how many of the method's parameters come before those of the SQL call
 */
record Overload(
    Method method,
    List<@Nullable ExternalType> parameters,
    boolean repeats,
    int leading,
    ExternalType result) {
  static final int UNSUITED = Integer.MAX_VALUE;
  private static final int ANY_TYPE = 50;
  private static final int MAY_BE_NULL = 100;

  /** How far the arguments are from the parameters. The nearest overload is called. */
  int distance(List<DataType> arguments) {
    if (repeats
        ? arguments.size() < parameters.size() - 1
        : arguments.size() != parameters.size()) {
      return UNSUITED;
    }
    int distance = repeats ? 1 : 0;
    for (int i = 0; i < arguments.size(); i++) {
      DataType given = arguments.get(i);
      ExternalType parameter = declared(i);
      if (parameter == null) {
        distance += ANY_TYPE;
      } else if (Casts.isImplicit(given, parameter.type())) {
        // The kinds are listed from narrow to wide.
        distance += 2 * Math.abs(parameter.type().kind().ordinal() - given.kind().ordinal());
        distance += given.nullable() && !parameter.type().nullable() ? MAY_BE_NULL : 0;
      } else {
        return UNSUITED;
      }
    }
    return distance;
  }

  /** The type in which each argument is passed. */
  List<ExternalType> passed(List<DataType> arguments) {
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i ->
                Objects.requireNonNullElseGet(
                    declared(i), () -> ExternalTypes.of(arguments.get(i))))
        .toList();
  }

  private @Nullable ExternalType declared(int argument) {
    return parameters.get(Math.min(argument, parameters.size() - 1));
  }

  /** Converts boxed values and calls the method, passing first the accumulator if it takes one. */
  @Nullable Object invoke(
      UserDefinedFunction function,
      @Nullable Object accumulator,
      List<ExternalType> types,
      @Nullable Object[] values)
      throws ReflectiveOperationException {
    @Nullable Object[] arguments = new Object[method.getParameterCount()];
    int fixed = arguments.length - leading - (method.isVarArgs() ? 1 : 0);
    if (leading > 0) {
      arguments[0] = accumulator;
    }
    for (int i = 0; i < fixed; i++) {
      arguments[leading + i] = argument(types, values, i);
    }
    if (leading + fixed < arguments.length) {
      Object rest =
          Array.newInstance(
              method.getParameterTypes()[leading + fixed].componentType(), values.length - fixed);
      for (int i = fixed; i < values.length; i++) {
        Array.set(rest, i - fixed, argument(types, values, i));
      }
      arguments[leading + fixed] = rest;
    }
    return method.invoke(function, arguments);
  }

  private @Nullable Object argument(
      List<ExternalType> types, @Nullable Object[] values, int index) {
    if (values[index] == null && declared(index) != null && !types.get(index).type().nullable()) {
      throw new MillraceException(
          "Argument %d of %s.%s is NULL, which its parameter cannot take. Box the parameter, or use COALESCE"
              .formatted(index + 1, method.getDeclaringClass().getName(), method.getName()));
    }
    return types.get(index).toJava(values[index]);
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(type -> type == null ? "any type" : type.toString())
        .collect(Collectors.joining(", ", "(", repeats ? "...)" : ")"));
  }
}
