package dev.millrace.sql.external;

import dev.millrace.api.MillraceException;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Converts arrays, maps and rows through the conversions of their parts. */
final class NestedConversions {
  private NestedConversions() {}

  /** Null if the class cannot hold the type. */
  static @Nullable Conversion of(DataType type, Class<?> external, List<ExternalType> parts) {
    List<String> names = type.fields().stream().map(Field::name).toList();
    return switch (type.kind()) {
      case ARRAY ->
          external.isArray()
              ? array(external.componentType(), parts.get(0))
              : external.isAssignableFrom(ArrayList.class) ? list(parts.get(0)) : null;
      case MAP, MULTISET ->
          external.isAssignableFrom(LinkedHashMap.class)
              ? map(parts.get(0), parts.size() > 1 ? parts.get(1) : ExternalTypes.of(DataType.INT))
              : null;
      default ->
          external == Row.class
              ? row(names, parts)
              : Struct.describes(external) ? struct(new Struct(external), names, parts) : null;
    };
  }

  private static Conversion list(ExternalType element) {
    return new Conversion(
        boxed -> each((List<?>) boxed, element::toJava),
        value -> each((Collection<?>) value, element::toSql));
  }

  private static List<@Nullable Object> each(
      Collection<?> values, Function<@Nullable Object, @Nullable Object> convert) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    values.forEach(value -> converted.add(convert.apply(value)));
    return converted;
  }

  private static Conversion array(Class<?> component, ExternalType element) {
    return new Conversion(
        boxed -> {
          List<?> values = (List<?>) boxed;
          Object array = Array.newInstance(component, values.size());
          for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == null && component.isPrimitive()) {
              throw new MillraceException(
                  "An array holds NULL, which a "
                      + component
                      + "[] cannot. Use an array of objects.");
            }
            Array.set(array, i, element.toJava(values.get(i)));
          }
          return array;
        },
        array -> {
          Object[] values = new Object[Array.getLength(array)];
          Arrays.setAll(values, i -> element.toSql(Array.get(array, i)));
          return Arrays.asList(values);
        });
  }

  private static Conversion map(ExternalType key, ExternalType value) {
    return new Conversion(
        boxed -> entries(boxed, key::toJava, value::toJava),
        map -> entries(map, key::toSql, value::toSql));
  }

  private static Object entries(
      Object map,
      Function<@Nullable Object, @Nullable Object> keys,
      Function<@Nullable Object, @Nullable Object> values) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    ((Map<?, ?>) map).forEach((key, value) -> converted.put(keys.apply(key), values.apply(value)));
    return converted;
  }

  private static Conversion row(List<String> names, List<ExternalType> parts) {
    LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.put(names.get(i), i);
    }
    return new Conversion(
        boxed -> Row.withNamedPositions(RowKind.INSERT, toJava(boxed, parts), positions),
        value -> {
          Row row = (Row) value;
          boolean byName = row.getFieldNames(false) != null;
          if (!byName && row.getArity() != parts.size()) {
            throw new MillraceException(
                "A row has %d fields where its type has %s. Give one value for each."
                    .formatted(row.getArity(), names));
          }
          return toSql(parts, i -> byName ? row.getField(names.get(i)) : row.getField(i));
        });
  }

  private static Conversion struct(Struct struct, List<String> names, List<ExternalType> parts) {
    int[] places = struct.places(names);
    return new Conversion(
        boxed -> struct.create(places, toJava(boxed, parts)),
        value -> toSql(parts, i -> struct.get(value, places[i])));
  }

  private static @Nullable Object[] toJava(Object boxed, List<ExternalType> parts) {
    @Nullable Object[] values = new Object[parts.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = parts.get(i).toJava(((List<?>) boxed).get(i));
    }
    return values;
  }

  private static Object toSql(List<ExternalType> parts, IntFunction<@Nullable Object> fields) {
    List<@Nullable Object> values = new ArrayList<>(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      values.add(parts.get(i).toSql(fields.apply(i)));
    }
    return values;
  }
}
