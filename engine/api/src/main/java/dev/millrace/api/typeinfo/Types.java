package dev.millrace.api.typeinfo;

import dev.millrace.api.tuple.Tuple;
import dev.millrace.api.types.Either;
import dev.millrace.api.types.Row;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The common types, and ways to combine them. */
@SuppressWarnings("unchecked")
public final class Types {
  public static final TypeInformation<Void> VOID = TypeInformation.of(Void.class);
  public static final TypeInformation<String> STRING = TypeInformation.of(String.class);
  public static final TypeInformation<Byte> BYTE = TypeInformation.of(Byte.class);
  public static final TypeInformation<Boolean> BOOLEAN = TypeInformation.of(Boolean.class);
  public static final TypeInformation<Short> SHORT = TypeInformation.of(Short.class);
  public static final TypeInformation<Integer> INT = TypeInformation.of(Integer.class);
  public static final TypeInformation<Long> LONG = TypeInformation.of(Long.class);
  public static final TypeInformation<Float> FLOAT = TypeInformation.of(Float.class);
  public static final TypeInformation<Double> DOUBLE = TypeInformation.of(Double.class);
  public static final TypeInformation<Character> CHAR = TypeInformation.of(Character.class);
  public static final TypeInformation<BigDecimal> BIG_DEC = TypeInformation.of(BigDecimal.class);
  public static final TypeInformation<BigInteger> BIG_INT = TypeInformation.of(BigInteger.class);
  public static final TypeInformation<Date> SQL_DATE = TypeInformation.of(Date.class);
  public static final TypeInformation<Time> SQL_TIME = TypeInformation.of(Time.class);
  public static final TypeInformation<Timestamp> SQL_TIMESTAMP =
      TypeInformation.of(Timestamp.class);
  public static final TypeInformation<LocalDate> LOCAL_DATE = TypeInformation.of(LocalDate.class);
  public static final TypeInformation<LocalTime> LOCAL_TIME = TypeInformation.of(LocalTime.class);
  public static final TypeInformation<LocalDateTime> LOCAL_DATE_TIME =
      TypeInformation.of(LocalDateTime.class);
  public static final TypeInformation<Instant> INSTANT = TypeInformation.of(Instant.class);

  private Types() {}

  public static TypeInformation<Row> ROW(TypeInformation<?>... types) {
    return new RowTypeInfo(types);
  }

  public static TypeInformation<Row> ROW_NAMED(String[] names, TypeInformation<?>... types) {
    return new RowTypeInfo(types, names);
  }

  public static <T extends Tuple> TypeInformation<T> TUPLE(TypeInformation<?>... types) {
    return generic(Tuple.getTupleClass(types.length), types);
  }

  public static <T extends Tuple> TypeInformation<T> TUPLE(Class<T> subclass) {
    return TypeInformation.of(subclass);
  }

  public static <T> TypeInformation<T> POJO(Class<T> type) {
    return TypeInformation.of(type);
  }

  /** There is no Kryo: the class is stored by its fields, or refused. */
  public static <T> TypeInformation<T> GENERIC(Class<T> type) {
    return TypeInformation.of(type);
  }

  public static <L, R> TypeInformation<Either<L, R>> EITHER(
      TypeInformation<L> left, TypeInformation<R> right) {
    return generic(Either.class, left, right);
  }

  public static <E extends Enum<E>> TypeInformation<E> ENUM(Class<E> type) {
    return TypeInformation.of(type);
  }

  public static <E> TypeInformation<List<E>> LIST(TypeInformation<E> element) {
    return generic(List.class, element);
  }

  public static <E> TypeInformation<Set<E>> SET(TypeInformation<E> element) {
    return generic(Set.class, element);
  }

  public static <K, V> TypeInformation<Map<K, V>> MAP(
      TypeInformation<K> key, TypeInformation<V> value) {
    return generic(Map.class, key, value);
  }

  public static <E> TypeInformation<E[]> OBJECT_ARRAY(TypeInformation<E> element) {
    return generic(element.getTypeClass().arrayType(), element);
  }

  public static TypeInformation<?> PRIMITIVE_ARRAY(TypeInformation<?> element) {
    Class<?> primitive = MethodType.methodType(element.getTypeClass()).unwrap().returnType();
    if (!primitive.isPrimitive()) {
      throw new IllegalArgumentException(element + " is not primitive. Use Types.OBJECT_ARRAY.");
    }
    return TypeInformation.of(primitive.arrayType());
  }

  private static <T> TypeInformation<T> generic(Class<?> type, TypeInformation<?>... arguments) {
    return new TypeInformation<>((Class<T>) type, List.of(arguments), List.of(), null);
  }
}
