package dev.millrace.cli.state;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.Part.Form;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.sql.function.json.JsonTrees;
import dev.millrace.sql.sort.OrderedBytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Turns stored bytes into the maps, lists and scalars of JSON, as their {@link Part} says. */
final class PartReader {
  private static final List<String> CHANGES = List.of("+I", "-U", "+U", "-D");
  private static final int UNPINNED = -1;

  private final Map<String, GenericDatumReader<Object>> avroReaders = new HashMap<>();
  private Bytes value = Bytes.EMPTY;

  static Map<String, String> base64(Bytes bytes) {
    return Map.of("base64", Base64.getEncoder().encodeToString(bytes.toArray()));
  }

  static @Nullable Object number(Part part, long number) {
    DataType type = part.type();
    if (type == null) {
      return number;
    }
    return JsonTrees.of(
        type.layout() == Layout.DOUBLE ? (Object) Double.longBitsToDouble(number) : (Object) number,
        type);
  }

  /** Bytes that the part does not account for exactly are shown whole, in base64. */
  @Nullable Object read(Part part, Bytes bytes, Bytes valueOfEntry) {
    value = valueOfEntry;
    ByteReader in = ByteReader.of(bytes.toArray());
    try {
      Object tree = read(part, in);
      return in.remaining() == 0 ? tree : base64(bytes);
    } catch (RuntimeException notOfThatForm) {
      return base64(bytes);
    }
  }

  private @Nullable Object read(Part part, ByteReader in) {
    return switch (part.form()) {
      case NOTHING -> null;
      case BYTE -> number(part, in.readByte());
      case CHANGE -> CHANGES.get(in.readByte());
      case VARINT -> number(part, in.readVarLong());
      case FIXED -> number(part, in.readLong());
      case ORDERED -> number(part, in.readOrderedLong());
      case SQL -> {
        DataType type = Objects.requireNonNull(part.type());
        yield JsonTrees.of(ValueCodec.read(type, in), type);
      }
      case JAVA -> Objects.requireNonNull(part.schema()).readPlain(in, this::avro);
      case GROUP -> group(part, in);
      case SIZED -> group(part, ByteReader.of(in.readSized()));
      case REPEATED -> {
        List<Object> groups = new ArrayList<>();
        while (in.remaining() > 0) {
          int before = in.remaining();
          groups.add(group(part, in));
          if (in.remaining() == before) {
            break;
          }
        }
        yield groups;
      }
      case CHOICE -> read(part.parts().get(in.readByte()), in);
      case COUNTS -> {
        List<Long> counts = new ArrayList<>();
        for (int left = in.readVarInt(); left >= 0; left--) {
          counts.add(in.readVarLong());
        }
        yield counts;
      }
      case RANK -> {
        ByteReader counts = new ByteReader().point(value.array(), value.offset(), value.length());
        counts.readVarLong();
        in.skip(counts.readVarInt());
        if (in.array()[in.position()] == UNPINNED) {
          in.skip(1);
          yield null;
        }
        yield OrderedBytes.readLong(in);
      }
      case REST -> {
        in.skip(in.remaining());
        yield null;
      }
    };
  }

  private Map<String, @Nullable Object> group(Part group, ByteReader in) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    group.parts().forEach(part -> add(part, in, fields));
    return fields;
  }

  private void add(Part part, ByteReader in, Map<String, @Nullable Object> fields) {
    if (in.remaining() == 0) {
      return;
    }
    if (part.name() != null) {
      String name = part.name();
      while (fields.containsKey(name)) {
        name += "_";
      }
      fields.put(name, read(part, in));
    } else if (part.form() == Form.GROUP) {
      part.parts().forEach(inner -> add(inner, in, fields));
    } else if (part.form() == Form.CHOICE) {
      add(part.parts().get(in.readByte()), in, fields);
    } else {
      read(part, in);
    }
  }

  private Object avro(String schema, byte[] bytes) {
    GenericDatumReader<Object> reader =
        avroReaders.computeIfAbsent(
            schema,
            text -> new GenericDatumReader<>(new org.apache.avro.Schema.Parser().parse(text)));
    try {
      Object record = reader.read(null, DecoderFactory.get().binaryDecoder(bytes, null));
      return new RawValue(GenericData.get().toString(record));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
