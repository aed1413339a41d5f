package dev.millrace.api.typeinfo;

import dev.millrace.api.tuple.Tuple;
import dev.millrace.api.types.Row;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out types from classes, objects and functions. Where Java has erased what is needed, the
 * result is {@link TypeInformation#missing}, which matters only if the type is then used.
 */
@SuppressWarnings("unchecked")
public final class TypeExtractor {
  private TypeExtractor() {}

  /** The type of a declaration, given what its type variables stand for. */
  public static TypeInformation<?> ofType(Type type, Map<Type, TypeInformation<?>> variables) {
    if (type instanceof ParameterizedType generic) {
      List<TypeInformation<?>> arguments = new ArrayList<>();
      for (Type argument : generic.getActualTypeArguments()) {
        arguments.add(ofType(argument, variables));
      }
      return known((Class<?>) generic.getRawType(), arguments);
    } else if (type instanceof GenericArrayType array) {
      return Types.OBJECT_ARRAY(ofType(array.getGenericComponentType(), variables));
    } else if (type instanceof WildcardType wildcard) {
      return ofType(wildcard.getUpperBounds()[0], variables);
    } else if (type instanceof Class<?> plain) {
      return ofClass(plain);
    }
    return variables.getOrDefault(
        type, missing(Object.class, "the type variable " + type + " is erased"));
  }

  /** What each type variable of a type's class, and of all that it inherits from, stands for. */
  public static Map<Type, TypeInformation<?>> variablesOf(TypeInformation<?> type) {
    Map<Type, TypeInformation<?>> variables = new HashMap<>();
    TypeVariable<?>[] own = type.getTypeClass().getTypeParameters();
    for (int i = 0; i < Math.min(own.length, type.arguments().size()); i++) {
      variables.put(own[i], type.arguments().get(i));
    }
    inherited(type.getTypeClass())
        .forEach((variable, value) -> variables.put(variable, ofType(value, variables)));
    return variables;
  }

  public static <T> TypeInformation<T> getForClass(Class<T> type) {
    return TypeInformation.of(type);
  }

  /** The type of a value. The values in tuples, rows and collections tell their arguments. */
  public static <T> TypeInformation<T> getForObject(@Nullable T value) {
    TypeInformation<?> type;
    if (value == null) {
      type = missing(Object.class, "a null does not tell its type");
    } else if (value instanceof Tuple tuple && tuple.getClass().getSuperclass() == Tuple.class) {
      type = Types.TUPLE(ofValues(tuple.getArity(), tuple::getField));
    } else if (value instanceof Row row && row.getFieldNames(false) == null) {
      type = Types.ROW(ofValues(row.getArity(), row::getField));
    } else if (value instanceof List<?> list) {
      type = Types.LIST(ofFirst(list));
    } else if (value instanceof Set<?> set) {
      type = Types.SET(ofFirst(set));
    } else if (value instanceof Map<?, ?> map) {
      type = Types.MAP(ofFirst(map.keySet()), ofFirst(map.values()));
    } else {
      type =
          ofClass(
              value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
    }
    return (TypeInformation<T>) type;
  }

  /**
   * The type argument with that index, of a base class or interface, as an object's class has it.
   */
  public static <T> TypeInformation<T> ofArgument(Object instance, Class<?> base, int index) {
    return ofArgument(instance, base, index, Map.of());
  }

  /**
   * Likewise for a function, which may be a lambda, a method reference or generic itself.
   *
   * @param inputs the base's type arguments that are known, by index
   */
  public static <T> TypeInformation<T> ofArgument(
      Object function, Class<?> base, int index, Map<Integer, TypeInformation<?>> inputs) {
    TypeVariable<?> wanted = base.getTypeParameters()[index];
    if (function.getClass().isHidden()) {
      return (TypeInformation<T>) ofLambda(function, base, wanted);
    }
    Map<Type, Type> inherited = inherited(function.getClass());
    Map<Type, TypeInformation<?>> variables = new HashMap<>();
    inputs.forEach(
        (input, type) -> unify(base.getTypeParameters()[input], type, inherited, variables));
    inherited.forEach(
        (variable, value) -> variables.putIfAbsent(variable, ofType(value, variables)));
    return (TypeInformation<T>) ofType(wanted, variables);
  }

  /** What a function produces: as it says itself, or else by {@link #ofArgument}. */
  public static <T> TypeInformation<T> ofResult(
      Object function, Class<?> base, int index, Map<Integer, TypeInformation<?>> inputs) {
    return function instanceof ResultTypeQueryable<?> stated
        ? (TypeInformation<T>) stated.getProducedType()
        : ofArgument(function, base, index, inputs);
  }

  private static TypeInformation<?> ofClass(Class<?> type) {
    if (type.isArray() && !type.getComponentType().isPrimitive()) {
      return Types.OBJECT_ARRAY(ofClass(type.getComponentType()));
    } else if (type == Row.class) {
      return missing(type, "the class Row does not tell its fields");
    } else if (type.getTypeParameters().length > 0) {
      return missing(type, "the type arguments of " + type.getSimpleName() + " are erased");
    }
    return known(MethodType.methodType(type).wrap().returnType(), List.of());
  }

  /** A lambda keeps only the classes of its parameters and result; a method keeps its generics. */
  private static TypeInformation<?> ofLambda(Object lambda, Class<?> base, Type wanted) {
    Method declared =
        Arrays.stream(base.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .findFirst()
            .orElseThrow();
    try {
      Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
      replace.setAccessible(true);
      SerializedLambda form = (SerializedLambda) replace.invoke(lambda);
      ClassLoader loader = lambda.getClass().getClassLoader();
      MethodType erased =
          MethodType.fromMethodDescriptorString(form.getInstantiatedMethodType(), loader);
      Method target = referencedMethod(form, loader);
      if (declared.getGenericReturnType().equals(wanted)) {
        boolean exact = target != null && target.getReturnType() == erased.returnType();
        TypeInformation<?> full =
            exact && target != null ? ofType(target.getGenericReturnType(), Map.of()) : null;
        return full != null && full.missing() == null ? full : ofClass(erased.returnType());
      }
      Type[] parameters = declared.getGenericParameterTypes();
      Map<Type, TypeInformation<?>> variables = new HashMap<>();
      if (target != null && target.getParameterCount() > 0 && parameters.length > 0) {
        Type collector = target.getGenericParameterTypes()[target.getParameterCount() - 1];
        unify(parameters[parameters.length - 1], ofType(collector, Map.of()), Map.of(), variables);
      }
      return variables.getOrDefault(
          wanted, missing(Object.class, "a lambda does not tell what it collects"));
    } catch (ReflectiveOperationException e) {
      return missing(Object.class, "the lambda cannot be inspected");
    }
  }

  private static @Nullable Method referencedMethod(SerializedLambda form, ClassLoader loader)
      throws ClassNotFoundException {
    Class<?> owner = Class.forName(form.getImplClass().replace('/', '.'), false, loader);
    MethodType signature =
        MethodType.fromMethodDescriptorString(form.getImplMethodSignature(), loader);
    return Arrays.stream(owner.getDeclaredMethods())
        .filter(method -> method.getName().equals(form.getImplMethodName()) && !method.isBridge())
        .filter(method -> Arrays.equals(method.getParameterTypes(), signature.parameterArray()))
        .findFirst()
        .orElse(null);
  }

  /** Learns what the variables in a declared type stand for, from the type that it really is. */
  private static void unify(
      Type declared,
      TypeInformation<?> actual,
      Map<Type, Type> inherited,
      Map<Type, TypeInformation<?>> variables) {
    if (declared instanceof TypeVariable<?>) {
      Type value = inherited.get(declared);
      if (value == null) {
        variables.put(declared, actual);
      } else {
        unify(value, actual, inherited, variables);
      }
    } else if (declared instanceof ParameterizedType generic
        && generic.getRawType() == actual.getTypeClass()) {
      for (int i = 0; i < actual.arguments().size(); i++) {
        unify(generic.getActualTypeArguments()[i], actual.arguments().get(i), inherited, variables);
      }
    }
  }

  /** The type variables of a class's ancestors, each after those that its value mentions. */
  private static Map<Type, Type> inherited(Class<?> type) {
    Map<Type, Type> variables = new LinkedHashMap<>();
    List<Type> parents = new ArrayList<>(List.of(type.getGenericInterfaces()));
    if (type.getGenericSuperclass() != null) {
      parents.add(0, type.getGenericSuperclass());
    }
    for (Type parent : parents) {
      Class<?> raw =
          (Class<?>) (parent instanceof ParameterizedType generic ? generic.getRawType() : parent);
      if (parent instanceof ParameterizedType generic) {
        for (int i = 0; i < raw.getTypeParameters().length; i++) {
          variables.putIfAbsent(raw.getTypeParameters()[i], generic.getActualTypeArguments()[i]);
        }
      }
      inherited(raw).forEach(variables::putIfAbsent);
    }
    return variables;
  }

  private static TypeInformation<?>[] ofValues(int arity, IntFunction<@Nullable Object> values) {
    return IntStream.range(0, arity)
        .mapToObj(i -> getForObject(values.apply(i)))
        .toArray(TypeInformation<?>[]::new);
  }

  private static TypeInformation<?> ofFirst(Collection<?> values) {
    return getForObject(values.stream().filter(Objects::nonNull).findFirst().orElse(null));
  }

  private static <T> TypeInformation<T> known(Class<T> type, List<TypeInformation<?>> arguments) {
    return new TypeInformation<>(type, arguments, List.of(), null);
  }

  private static <T> TypeInformation<T> missing(Class<T> type, String reason) {
    return new TypeInformation<>(type, List.of(), List.of(), reason);
  }
}
