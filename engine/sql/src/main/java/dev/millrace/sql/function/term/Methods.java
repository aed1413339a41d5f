package dev.millrace.sql.function.term;

import dev.millrace.sql.function.body.Scratch;
import dev.millrace.sql.function.body.Text;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the body of a function among the overloads of a name. */
final class Methods {
  private static final int UNSUITED = 1000;

  private static final ClassValue<Map<String, List<Method>>> BY_NAME =
      new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> owner) {
          return Arrays.stream(owner.getMethods())
              .filter(method -> Modifier.isStatic(method.getModifiers()))
              .collect(Collectors.groupingBy(Method::getName));
        }
      };

  private Methods() {}

  /** The overload that needs the least conversion of the arguments. */
  static Method find(Class<?> owner, String name, List<Term> arguments) {
    @Nullable Method best = null;
    int least = UNSUITED;
    for (Method method : BY_NAME.get(owner).getOrDefault(name, List.of())) {
      int cost = cost(method.getParameterTypes(), arguments);
      if (cost < least) {
        best = method;
        least = cost;
      }
    }
    if (best == null) {
      throw new IllegalStateException(
          "No %s.%s takes %s"
              .formatted(owner.getName(), name, arguments.stream().map(Term::type).toList()));
    }
    return best;
  }

  private static int cost(Class<?>[] parameters, List<Term> arguments) {
    int count = parameters.length;
    while (count > 0 && Scratch.class.isAssignableFrom(parameters[count - 1])) {
      count--;
    }
    if (count != arguments.size()) {
      return UNSUITED;
    }
    int cost = 0;
    for (int i = 0; i < count; i++) {
      cost += cost(parameters[i], arguments.get(i));
    }
    return cost;
  }

  private static int cost(Class<?> parameter, Term argument) {
    Class<?> given = argument.type();
    if (parameter == given) {
      return 0;
    } else if (parameter == Object.class || argument.isNullConstant()) {
      return 10;
    }
    boolean converts =
        parameter.isAssignableFrom(given)
            || (parameter == String.class && given == Text.class)
            || (parameter == Text.class && given == String.class)
            || (parameter == double.class && given == long.class)
            || (parameter == long.class && given == Long.class);
    return converts ? 1 : UNSUITED;
  }
}
