package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Arrays and collections, which share a stored form: a count, then the elements. */
abstract class SequenceSerializer<T> extends Serializer<T> {
  final Serializer<Object> element;

  private SequenceSerializer(Serializer<Object> element) {
    super(false);
    this.element = element;
  }

  static Serializer<Object> ofArray(Class<?> component, Serializer<Object> element) {
    return new SequenceSerializer<>(element) {
      @Override
      void writeValue(Object array, ByteWriter out) {
        int length = Array.getLength(array);
        out.writeVarLong(length);
        for (int i = 0; i < length; i++) {
          element.write(get(array, i), out);
        }
      }

      @Override
      Object readWith(Reader<Object> elements, ByteReader in) {
        int length = in.readLength();
        Object array = Array.newInstance(component, length);
        for (int i = 0; i < length; i++) {
          set(array, i, elements.read(in));
        }
        return array;
      }

      @Override
      @SuppressWarnings("SuspiciousSystemArraycopy")
      Object copyValue(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(component, length);
        System.arraycopy(array, 0, copy, 0, length);
        if (!element.isImmutable() && copy instanceof Object[] objects) {
          Arrays.setAll(objects, i -> element.copy(objects[i]));
        }
        return copy;
      }
    };
  }

  static Serializer<Collection<@Nullable Object>> ofCollection(
      Supplier<Collection<@Nullable Object>> factory, Serializer<Object> element) {
    return new SequenceSerializer<>(element) {
      @Override
      void writeValue(Collection<@Nullable Object> values, ByteWriter out) {
        out.writeVarLong(values.size());
        for (Object value : values) {
          element.write(value, out);
        }
      }

      @Override
      Collection<@Nullable Object> readWith(Reader<Object> elements, ByteReader in) {
        Collection<@Nullable Object> values = factory.get();
        for (int left = in.readVarInt(); left > 0; left--) {
          values.add(elements.read(in));
        }
        return values;
      }

      @Override
      Collection<@Nullable Object> copyValue(Collection<@Nullable Object> values) {
        Collection<@Nullable Object> copy = factory.get();
        for (Object value : values) {
          copy.add(element.copy(value));
        }
        return copy;
      }
    };
  }

  /** Reflection on arrays is a native call, so the common kinds go without. */
  private static @Nullable Object get(Object array, int index) {
    if (array instanceof Object[] objects) {
      return objects[index];
    } else if (array instanceof long[] longs) {
      return longs[index];
    } else if (array instanceof int[] integers) {
      return integers[index];
    } else if (array instanceof double[] doubles) {
      return doubles[index];
    }
    return Array.get(array, index);
  }

  private static void set(Object array, int index, @Nullable Object value) {
    if (array instanceof Object[] objects) {
      objects[index] = value;
    } else if (array instanceof long[] longs && value instanceof Long number) {
      longs[index] = number;
    } else if (array instanceof int[] integers && value instanceof Integer number) {
      integers[index] = number;
    } else if (array instanceof double[] doubles && value instanceof Double number) {
      doubles[index] = number;
    } else {
      Array.set(array, index, value);
    }
  }

  abstract T readWith(Reader<Object> elements, ByteReader in);

  @Override
  public Schema schema() {
    return Schema.of(Schema.SEQUENCE, element.schema());
  }

  @Override
  T readValue(ByteReader in) {
    return readWith(element::read, in);
  }

  @Override
  Reader<T> evolvedValues(Schema stored, String path) {
    Reader<Object> elements = element.reading(stored.children().get(0), path);
    return in -> readWith(elements, in);
  }
}
