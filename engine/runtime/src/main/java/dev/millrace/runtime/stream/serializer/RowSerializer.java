package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.MillraceException;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows: the kind of change, then the fields. What it reads can be reached by name or position. */
final class RowSerializer extends Serializer<Row> {
  private final List<String> names;
  private final List<Serializer<Object>> fields;
  private final Map<String, Integer> positions = new LinkedHashMap<>();

  RowSerializer(List<String> names, List<Serializer<Object>> fields) {
    super(false);
    this.names = names;
    this.fields = fields;
    names.forEach(name -> positions.put(name, positions.size()));
  }

  @Override
  public Schema schema() {
    return new Schema(Schema.ROW, names, fields.stream().map(Serializer::schema).toList());
  }

  @Override
  void writeValue(Row row, ByteWriter out) {
    out.writeByte(row.getKind().toByteValue());
    boolean byName = isByName(row);
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).write(byName ? row.getField(names.get(i)) : row.getField(i), out);
    }
  }

  @Override
  Row readValue(ByteReader in) {
    RowKind kind = RowKind.fromByteValue(in.readByte());
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).read(in);
    }
    return Row.withNamedPositions(kind, values, positions);
  }

  @Override
  Row copyValue(Row row) {
    boolean byName = isByName(row);
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).copy(byName ? row.getField(names.get(i)) : row.getField(i));
    }
    return Row.withNamedPositions(row.getKind(), values, positions);
  }

  @Override
  Reader<Row> evolvedValues(Schema stored, String path) {
    int[] targets = stored.names().stream().mapToInt(names::indexOf).toArray();
    Map<Integer, Reader<Object>> readers = new LinkedHashMap<>();
    for (int i = 0; i < targets.length; i++) {
      if (targets[i] >= 0) {
        String field = path + "." + names.get(targets[i]);
        readers.put(i, fields.get(targets[i]).reading(stored.children().get(i), field));
      }
    }
    return in -> {
      RowKind kind = RowKind.fromByteValue(in.readByte());
      @Nullable Object[] values = new Object[fields.size()];
      for (int i = 0; i < targets.length; i++) {
        Reader<Object> reader = readers.get(i);
        if (reader == null) {
          stored.children().get(i).skip(in);
        } else {
          values[targets[i]] = reader.read(in);
        }
      }
      return Row.withNamedPositions(kind, values, positions);
    };
  }

  private boolean isByName(Row row) {
    Set<String> own = row.getFieldNames(false);
    if (own == null ? row.getArity() != fields.size() : !positions.keySet().containsAll(own)) {
      throw new MillraceException(
          "A row with the fields %s does not fit its declared type, which has %s. Mend one of them."
              .formatted(own == null ? "0 to " + (row.getArity() - 1) : own, names));
    }
    return own != null;
  }
}
