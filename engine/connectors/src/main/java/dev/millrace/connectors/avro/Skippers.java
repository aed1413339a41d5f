package dev.millrace.connectors.avro;

import java.util.Arrays;
import java.util.IdentityHashMap;
import org.apache.avro.Schema;

/** Steps over values that no column wants. */
final class Skippers {
  private final IdentityHashMap<Schema, ValueReader> records = new IdentityHashMap<>();

  ValueReader of(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> (in, row) -> {};
      case BOOLEAN -> bytes(1);
      case FLOAT -> bytes(Float.BYTES);
      case DOUBLE -> bytes(Double.BYTES);
      case FIXED -> bytes(schema.getFixedSize());
      case INT, LONG, ENUM -> (in, row) -> in.readLong();
      case STRING, BYTES -> (in, row) -> in.skipSized();
      case ARRAY -> collection(false, of(schema.getElementType()));
      case MAP -> collection(true, of(schema.getValueType()));
      case UNION -> union(schema.getTypes().stream().map(this::of).toArray(ValueReader[]::new));
      case RECORD -> record(schema);
    };
  }

  static ValueReader union(ValueReader[] branches) {
    return (in, row) -> branches[in.readChoice(branches.length)].read(in, row);
  }

  private static ValueReader bytes(int length) {
    return (in, row) -> in.skip(length);
  }

  private static ValueReader collection(boolean keyed, ValueReader elements) {
    return (in, row) -> {
      for (long count = in.readCount(); count > 0; count = in.readCount()) {
        for (long i = 0; i < count; i++) {
          if (keyed) {
            in.skipSized();
          }
          elements.read(in, row);
        }
      }
    };
  }

  private ValueReader record(Schema schema) {
    ValueReader known = records.get(schema);
    if (known != null) {
      return known;
    }
    ValueReader[] fields = new ValueReader[schema.getFields().size()];
    ValueReader skipper =
        (in, row) -> {
          in.descend();
          for (ValueReader field : fields) {
            field.read(in, row);
          }
          in.ascend();
        };
    records.put(schema, skipper);
    Arrays.setAll(fields, i -> of(schema.getFields().get(i).schema()));
    return skipper;
  }
}
