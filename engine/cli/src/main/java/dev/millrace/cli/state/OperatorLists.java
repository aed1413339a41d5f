package dev.millrace.cli.state;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.snapshot.StateFiles;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.stream.serializer.Schema;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the state that belongs to a Java step's subtasks: named lists, each of which begins with
 * its schema.
 */
final class OperatorLists {
  private record Entry(String list, int subtask, long number, Schema schema, Bytes value) {}

  private OperatorLists() {}

  static Map<String, Schema> schemas(Storage storage, StoredState state) throws IOException {
    Map<String, Schema> schemas = new HashMap<>();
    forEach(storage, state, entry -> schemas.putIfAbsent(entry.list, entry.schema));
    return schemas;
  }

  static void forEachRecord(
      Storage storage, StoredState state, Consumer<Map<String, @Nullable Object>> visitor)
      throws IOException {
    PartReader parts = new PartReader();
    forEach(
        storage,
        state,
        entry -> {
          if (entry.number > 0) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            fields.put("table", entry.list);
            fields.put("subtask", entry.subtask);
            fields.put(
                "value", parts.read(Part.java(null, entry.schema), entry.value, entry.value));
            visitor.accept(fields);
          }
        });
  }

  private static void forEach(Storage storage, StoredState state, Consumer<Entry> visitor)
      throws IOException {
    Schema[] current = new Schema[1];
    for (StateFile file : state.unkeyedFiles()) {
      StateFiles.forEach(
          storage,
          List.of(file),
          entry -> {
            ByteReader key = ByteReader.of(entry.key().toArray());
            String list = Bytes.of(key.readSized()).toString();
            long number = ByteReader.of(entry.subkey().toArray()).readOrderedLong();
            if (number == 0) {
              current[0] = parse(entry.value());
            }
            visitor.accept(new Entry(list, key.readVarInt(), number, current[0], entry.value()));
          });
    }
  }

  private static Schema parse(Bytes json) {
    try {
      return Json.read(json.toArray(), Schema.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
