package dev.millrace.sql.external;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.api.tuple.Tuple;
import dev.millrace.runtime.stream.batch.UserCode;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fields of a tuple, record or POJO, in the order of their columns. */
final class Struct {
  private final Class<?> type;
  private final List<Field> fields = new ArrayList<>();
  private final MethodHandle[] getters;
  private final @Nullable Constructor<?> constructor;

  /** Columns follow the constructor that takes all fields, or without one the alphabet. */
  Struct(Class<?> type) {
    this.type = type;
    for (Class<?> owner = type; owner != null && describes(owner); owner = owner.getSuperclass()) {
      fields.addAll(
          0,
          Arrays.stream(owner.getDeclaredFields())
              .filter(
                  field ->
                      (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                          && !field.isSynthetic())
              .toList());
    }
    fields.forEach(field -> field.setAccessible(true));
    Constructor<?> full = find(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    if (full == null && !Tuple.class.isAssignableFrom(type)) {
      fields.sort(Comparator.comparing(Field::getName));
    }
    getters = fields.stream().map(this::getter).toArray(MethodHandle[]::new);
    Constructor<?> empty = type.isRecord() ? null : find();
    constructor = empty == null ? full : empty;
  }

  static boolean describes(Class<?> type) {
    return !type.isInterface()
        && !type.isArray()
        && !type.isPrimitive()
        && !type.isEnum()
        && !type.getName().startsWith("java.");
  }

  private @Nullable Constructor<?> find(Class<?>... parameters) {
    return Arrays.stream(type.getDeclaredConstructors())
        .filter(
            each -> Arrays.equals(each.getParameterTypes(), parameters) && each.trySetAccessible())
        .findFirst()
        .orElse(null);
  }

  List<Field> fields() {
    return fields;
  }

  /** The field for each column: by name if all names match, or else by position. */
  int[] places(List<String> columns) {
    List<String> names = fields.stream().map(Field::getName).toList();
    if (names.size() != columns.size()) {
      throw new RefusedException(
          "%s has the fields %s, but the columns are %s. Select one column for each field."
              .formatted(type.getName(), names, columns));
    }
    List<String> folded = names.stream().map(Struct::fold).toList();
    if (names.containsAll(columns)) {
      return columns.stream().mapToInt(names::indexOf).toArray();
    }
    int[] loose =
        columns.stream()
            .map(Struct::fold)
            .mapToInt(folded::indexOf)
            .filter(place -> place >= 0)
            .distinct()
            .toArray();
    return loose.length == names.size() ? loose : IntStream.range(0, names.size()).toArray();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Nullable Object get(Object owner, int place) {
    try {
      return (Object) getters[place].invokeExact(owner);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new LinkageError(type.getName(), impossible);
    }
  }

  private MethodHandle getter(Field field) {
    try {
      return MethodHandles.lookup().unreflectGetter(field).asType(MethodType.genericMethodType(1));
    } catch (IllegalAccessException e) {
      throw new LinkageError(type.getName(), e);
    }
  }

  Object create(int[] places, @Nullable Object[] values) {
    if (constructor == null) {
      throw new MillraceException(
          type.getName()
              + " cannot be made from a row. Give it a constructor without parameters, or one that takes its fields in order.");
    }
    @Nullable Object[] ordered = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      Field field = fields.get(places[i]);
      if (values[i] == null && field.getType().isPrimitive()) {
        throw new MillraceException(
            "The field %s.%s is primitive and cannot hold NULL. Box it, or use COALESCE."
                .formatted(type.getName(), field.getName()));
      }
      ordered[places[i]] = values[i];
    }
    try {
      if (constructor.getParameterCount() > 0) {
        return constructor.newInstance(ordered);
      }
      Object made = constructor.newInstance();
      for (int i = 0; i < ordered.length; i++) {
        fields.get(i).set(made, ordered[i]);
      }
      return made;
    } catch (ReflectiveOperationException e) {
      throw UserCode.failure(type.getName(), Objects.requireNonNullElse(e.getCause(), e));
    }
  }
}
