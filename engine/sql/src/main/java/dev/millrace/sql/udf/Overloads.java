package dev.millrace.sql.udf;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.annotation.DataTypeHint;
import dev.millrace.api.table.annotation.FunctionHint;
import dev.millrace.api.table.annotation.InputGroup;
import dev.millrace.api.table.functions.AggregateFunction;
import dev.millrace.api.table.functions.ScalarFunction;
import dev.millrace.api.table.functions.TableFunction;
import dev.millrace.api.table.functions.UserDefinedFunction;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.sql.external.ExternalType;
import dev.millrace.sql.external.ExternalTypes;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the SQL signatures of a function's methods from their declarations and hints. */
final class Overloads {
  private final UserDefinedFunction function;
  private final Map<Type, TypeInformation<?>> variables;
  private final int leading;

  Overloads(UserDefinedFunction function) {
    this.function = function;
    variables = TypeExtractor.variablesOf(TypeInformation.of(function.getClass()));
    leading = function instanceof AggregateFunction<?, ?> ? 1 : 0;
  }

  /** The public methods of that name, in an order that is the same in every process. */
  List<Method> methods(String name) {
    List<Method> named =
        Arrays.stream(function.getClass().getMethods())
            .filter(
                method ->
                    method.getName().equals(name)
                        && method.getParameterCount() >= leading
                        && method.trySetAccessible())
            .sorted(Comparator.comparing(Method::toString))
            .toList();
    List<Method> written = named.stream().filter(method -> !method.isBridge()).toList();
    return written.isEmpty() ? named : written;
  }

  List<Overload> named(String name) {
    List<Overload> overloads = new ArrayList<>();
    for (Method method : methods(name)) {
      List<FunctionHint> hints = hints(method);
      DataTypeHint output =
          hints.stream()
              .filter(hint -> !hasInput(hint))
              .map(FunctionHint::output)
              .filter(Overloads::isSet)
              .findFirst()
              .orElse(null);
      List<FunctionHint> signatures = hints.stream().filter(Overloads::hasInput).toList();
      if (signatures.isEmpty()) {
        overloads.add(
            new Overload(
                method, declared(method), method.isVarArgs(), leading, result(method, output)));
      }
      for (FunctionHint hint : signatures) {
        List<@Nullable ExternalType> parameters = hinted(method, hint);
        if (parameters != null) {
          overloads.add(
              new Overload(
                  method,
                  parameters,
                  method.isVarArgs() && hint.isVarArgs(),
                  leading,
                  result(method, isSet(hint.output()) ? hint.output() : output)));
        }
      }
    }
    return overloads;
  }

  TypeInformation<?> accumulator() {
    return methods("accumulate").stream()
        .flatMap(method -> hints(method).stream())
        .map(FunctionHint::accumulator)
        .filter(Overloads::isSet)
        .findFirst()
        .<TypeInformation<?>>map(
            hint -> ExternalTypes.of(argument(AggregateFunction.class, 1), hint).typeInformation())
        .orElseGet(() -> argument(AggregateFunction.class, 1));
  }

  private List<FunctionHint> hints(Method method) {
    List<FunctionHint> hints =
        new ArrayList<>(List.of(method.getAnnotationsByType(FunctionHint.class)));
    for (Class<?> type = function.getClass(); type != null; type = type.getSuperclass()) {
      hints.addAll(List.of(type.getAnnotationsByType(FunctionHint.class)));
    }
    return hints;
  }

  private static boolean hasInput(FunctionHint hint) {
    return hint.input().length != 1 || isSet(hint.input()[0]);
  }

  private static boolean isSet(DataTypeHint hint) {
    return !hint.value().isEmpty()
        || hint.bridgedTo() != void.class
        || hint.inputGroup() == InputGroup.ANY;
  }

  private List<@Nullable ExternalType> declared(Method method) {
    List<@Nullable ExternalType> types = new ArrayList<>();
    for (int i = leading; i < method.getParameterCount(); i++) {
      Parameter parameter = method.getParameters()[i];
      types.add(parameter(parameter, parameter.getAnnotation(DataTypeHint.class)));
    }
    return types;
  }

  /** Null if the hint describes another method. */
  private @Nullable List<@Nullable ExternalType> hinted(Method method, FunctionHint hint) {
    int count = method.getParameterCount() - leading;
    if (method.isVarArgs() ? hint.input().length < count - 1 : hint.input().length != count) {
      return null;
    }
    List<@Nullable ExternalType> types = new ArrayList<>();
    for (int i = 0; i < hint.input().length; i++) {
      try {
        types.add(
            parameter(method.getParameters()[leading + Math.min(i, count - 1)], hint.input()[i]));
      } catch (RefusedException e) {
        if (methods(method.getName()).size() == 1) {
          throw e;
        }
        return null;
      }
    }
    return types;
  }

  private @Nullable ExternalType parameter(Parameter parameter, @Nullable DataTypeHint hint) {
    if (hint != null && hint.inputGroup() == InputGroup.ANY) {
      return null;
    }
    Type type = parameter.getParameterizedType();
    if (parameter.isVarArgs()) {
      type =
          type instanceof java.lang.reflect.GenericArrayType array
              ? array.getGenericComponentType()
              : parameter.getType().componentType();
    }
    ExternalType external = ExternalTypes.of(type, variables, hint);
    return type instanceof Class<?> plain && plain.isPrimitive()
        ? external.withNullable(false)
        : external;
  }

  private ExternalType result(Method method, @Nullable DataTypeHint output) {
    DataTypeHint hint = output != null ? output : method.getAnnotation(DataTypeHint.class);
    if (function instanceof ScalarFunction) {
      return ExternalTypes.of(method.getGenericReturnType(), variables, hint);
    }
    return ExternalTypes.of(
        argument(leading == 0 ? TableFunction.class : AggregateFunction.class, 0),
        hint != null ? hint : function.getClass().getAnnotation(DataTypeHint.class));
  }

  private TypeInformation<?> argument(Class<?> base, int index) {
    return TypeExtractor.ofArgument(function, base, index);
  }
}
