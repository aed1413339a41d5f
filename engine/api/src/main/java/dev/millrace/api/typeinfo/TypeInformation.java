package dev.millrace.api.typeinfo;

import dev.millrace.api.types.Row;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The type of a stream's records or of a state, with the type arguments that Java erases. */
public class TypeInformation<T> implements Serializable {
  private final Class<T> typeClass;
  private final List<TypeInformation<?>> arguments;
  private final List<String> rowFieldNames;
  private final @Nullable String missing;

  TypeInformation(
      Class<T> typeClass,
      List<TypeInformation<?>> arguments,
      List<String> rowFieldNames,
      @Nullable String missing) {
    this.typeClass = typeClass;
    this.arguments = List.copyOf(arguments);
    this.rowFieldNames = List.copyOf(rowFieldNames);
    this.missing = missing;
  }

  /** For a class without type parameters. */
  @SuppressWarnings("unchecked")
  public static <T> TypeInformation<T> of(Class<T> type) {
    return (TypeInformation<T>) TypeExtractor.ofType(type, Map.of());
  }

  /** For a generic type: {@code TypeInformation.of(new TypeHint<List<String>>() {})}. */
  public static <T> TypeInformation<T> of(TypeHint<T> hint) {
    return hint.getTypeInfo();
  }

  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new TypeSerializer<>(this);
  }

  /** Never a primitive class. */
  public Class<T> getTypeClass() {
    return typeClass;
  }

  /** A generic class's type arguments, a row's field types, or an object array's element type. */
  public List<TypeInformation<?>> arguments() {
    return arguments;
  }

  /** Empty unless this is a {@link Row} type. */
  public List<String> rowFieldNames() {
    return rowFieldNames;
  }

  /** Why this type or one of its arguments could not be worked out; null if all is known. */
  public @Nullable String missing() {
    return missing != null
        ? missing
        : arguments.stream()
            .map(TypeInformation::missing)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof TypeInformation<?> that
        && typeClass == that.typeClass
        && arguments.equals(that.arguments);
  }

  @Override
  public final int hashCode() {
    return Objects.hash(typeClass, arguments);
  }

  @Override
  public String toString() {
    if (missing != null && typeClass == Object.class) {
      return "?";
    }
    if (arguments.isEmpty() || typeClass.isArray()) {
      return typeClass.getSimpleName();
    }
    return arguments.stream()
        .map(String::valueOf)
        .collect(Collectors.joining(", ", typeClass.getSimpleName() + "<", ">"));
  }
}
