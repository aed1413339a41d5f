package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.RefusedException;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.types.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the serializer of a type. A type that cannot be stored safely is refused with a {@link
 * RefusedException} that names the field; there is no fallback.
 */
@SuppressWarnings({"unchecked", "JdkObsolete"})
public final class Serializers {
  // Sorted collections are left out, since their comparators could not be stored.
  private static final Map<Class<?>, Supplier<Collection<@Nullable Object>>> COLLECTIONS =
      Map.of(
          Collection.class, ArrayList::new,
          List.class, ArrayList::new,
          ArrayList.class, ArrayList::new,
          LinkedList.class, LinkedList::new,
          Deque.class, LinkedList::new,
          ArrayDeque.class, ArrayDeque::new,
          Set.class, HashSet::new,
          HashSet.class, HashSet::new,
          LinkedHashSet.class, LinkedHashSet::new);

  private static final Map<Class<?>, Supplier<Map<@Nullable Object, @Nullable Object>>> MAPS =
      Map.of(
          Map.class,
          HashMap::new,
          HashMap.class,
          HashMap::new,
          LinkedHashMap.class,
          LinkedHashMap::new);

  private static final int MAX_DEPTH = 32;

  private final boolean forKey;
  private final TypeInformation<?> root;

  private Serializers(TypeInformation<?> root, boolean forKey) {
    this.root = root;
    this.forKey = forKey;
  }

  public static <T> Serializer<T> of(TypeInformation<T> type) {
    return (Serializer<T>) new Serializers(type, false).create(type, "", List.of());
  }

  /** Also refuses types whose equal values could have different bytes. */
  public static <T> Serializer<T> forKey(TypeInformation<T> type) {
    return (Serializer<T>) new Serializers(type, true).create(type, "", List.of());
  }

  /**
   * Throws {@link IncompatibleSchemaException} unless keys stored under that schema still have the
   * same bytes. An enum may gain constants; nothing else may change.
   */
  public static void requireSameKeys(Serializer<?> keys, Schema stored) {
    requireSameKeys(keys, stored, "");
  }

  static void requireSameKeys(Serializer<?> keys, Schema stored, String path) {
    keys.reading(stored, path);
    if (!withoutConstants(stored).equals(withoutConstants(keys.schema()))) {
      throw new IncompatibleSchemaException(path, "is a key, and its fields have changed");
    }
  }

  private static Schema withoutConstants(Schema schema) {
    return new Schema(
        schema.kind(),
        schema.kind().equals(Schema.ENUM) ? List.of() : schema.names(),
        schema.children().stream().map(Serializers::withoutConstants).toList());
  }

  private Serializer<Object> create(
      TypeInformation<?> type, String path, List<TypeInformation<?>> enclosing) {
    try {
      if (enclosing.contains(type) || enclosing.size() == MAX_DEPTH) {
        throw new UnstorableException("contains itself. Refer to the other value by an id");
      }
      List<TypeInformation<?>> inside = new ArrayList<>(enclosing);
      inside.add(type);
      return (Serializer<Object>) choose(type, path, inside);
    } catch (UnstorableException e) {
      String subject =
          path.isEmpty() ? "It" : "Its field '" + path.substring(1) + "' (" + type + ")";
      throw new RefusedException(
          "The type %s cannot be %s. %s %s."
              .formatted(root, forKey ? "a key" : "stored", subject, e.getMessage()),
          e);
    }
  }

  private Serializer<?> choose(
      TypeInformation<?> type, String path, List<TypeInformation<?>> inside) {
    Class<?> raw = type.getTypeClass();
    List<TypeInformation<?>> arguments = type.arguments();
    Serializer<?> scalar = Scalars.of(raw);
    if (type.missing() != null) {
      throw new UnstorableException(
          "is not fully known, because "
              + type.missing()
              + ". State the type with returns(...), a TypeHint or Types");
    } else if (scalar != null) {
      return scalar;
    } else if (AvroSerializer.handles(raw)) {
      return new AvroSerializer(type, forKey);
    } else if (raw.isEnum()) {
      return new EnumSerializer((Enum<?>[]) raw.getEnumConstants());
    } else if (raw.isArray()) {
      TypeInformation<?> element =
          arguments.isEmpty() ? TypeInformation.of(raw.getComponentType()) : arguments.get(0);
      return SequenceSerializer.ofArray(raw.getComponentType(), create(element, path, inside));
    } else if (raw == Row.class) {
      List<String> names = type.rowFieldNames();
      return new RowSerializer(
          names,
          IntStream.range(0, names.size())
              .mapToObj(i -> create(arguments.get(i), path + "." + names.get(i), inside))
              .toList());
    }
    if (forKey && (Set.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw))) {
      throw new UnstorableException("has no fixed order. Use a sorted list");
    }
    Supplier<Collection<@Nullable Object>> collection = COLLECTIONS.get(raw);
    if (collection != null) {
      return SequenceSerializer.ofCollection(collection, create(arguments.get(0), path, inside));
    }
    Supplier<Map<@Nullable Object, @Nullable Object>> map = MAPS.get(raw);
    if (map != null) {
      return new MapSerializer(
          map, create(arguments.get(0), path, inside), create(arguments.get(1), path, inside));
    }
    Shape shape = Shape.of(type);
    return StructSerializer.of(
        type,
        shape,
        shape.members().stream()
            .map(member -> create(member.type(), path + "." + member.name(), inside))
            .toList());
  }
}
