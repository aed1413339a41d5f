package dev.millrace.sql.aggregate.function;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.SortedTable;
import dev.millrace.sql.function.json.JsonText;
import dev.millrace.sql.sort.SortKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The functions that need each value with how often it occurs. An entry's subkey sorts as the value
 * does; it holds the count and the arguments.
 */
final class ValueCounts extends StoredValues {
  private static final int PREFETCHED = 32;

  private final Keys keys = new Keys();
  private final Keys subkeys = new Keys();
  private final ByteWriter arguments = new ByteWriter();
  private final ByteReader reader = new ByteReader();
  private final boolean ordered;

  ValueCounts(AggregateSpec call, List<DataType> types, GroupTable groups, ValueShelf shelf) {
    super(call, types, groups, shelf);
    ordered = call.kind() != AggregateKind.COLLECT && call.kind() != AggregateKind.JSON_OBJECTAGG;
  }

  @Override
  public void update(Updates updates) {
    SortedTable large = ordered && updates.count > 1 ? shelf.largeSortedTable() : null;
    for (int from = 0; from < updates.count; from += PREFETCHED) {
      int to = Math.min(updates.count, from + PREFETCHED);
      if (large != null) {
        prefetch(large, updates, from, to);
      }
      update(updates, from, to);
    }
  }

  private void prefetch(SortedTable table, Updates updates, int from, int to) {
    keys.reset();
    ByteWriter subkey = subkeys.reset();
    for (int i = from; i < to; i++) {
      int row = updates.rows[i];
      keys.add(groups.key(updates.groups[row]));
      shelf.beginSubkey(groups.scope(updates.groups[row]), subkey);
      writeSortKey(updates, row, subkey);
      subkeys.endUnhashedKey();
    }
    table.prefetchEntries(keys, subkeys);
  }

  private void writeSortKey(Updates updates, int row, ByteWriter out) {
    SortKeys.write(types.get(0), updates.arguments[0], row, false, true, out);
  }

  private void update(Updates updates, int from, int to) {
    for (int i = from; i < to; i++) {
      int row = updates.rows[i];
      long weight = 1;
      if (call.kind() == AggregateKind.PERCENTILE && types.size() > 2) {
        weight = updates.arguments[2].get(row) instanceof Long frequency ? frequency : 0;
      }
      if (weight > 0) {
        change(updates.groups[row]);
        writeArguments(updates, row, arguments.reset());
        if (ordered) {
          writeSortKey(updates, row, shelf.newSubkey());
        } else {
          shelf.newSubkey().write(arguments.array(), 0, arguments.size());
        }
        add(updates.signs[row] * weight, arguments.array(), 0, arguments.size());
      }
    }
  }

  @Override
  public void mergeValues(int group, ValueSpace source, long scope) {
    shelf.replay(
        source,
        groups.key(group),
        scope,
        (subkey, value) -> {
          change(group);
          shelf.newSubkey().write(subkey.array(), subkey.position(), subkey.remaining());
          long count = value.readLong();
          add(count, value.array(), value.position(), value.remaining());
        });
  }

  private void add(long occurrences, byte[] written, int offset, int length) {
    MapTable entry = shelf.entry();
    boolean found = shelf.seek();
    long count = occurrences + (found ? count() : 0);
    if (count <= 0) {
      entry.remove();
      return;
    }
    entry.edit(Long.BYTES + length);
    Words.setLong(entry.valueArray(), entry.valueOffset(), count);
    System.arraycopy(written, offset, entry.valueArray(), entry.valueOffset() + Long.BYTES, length);
  }

  private long count() {
    return Words.getLong(shelf.entry().valueArray(), shelf.entry().valueOffset());
  }

  private @Nullable Object argument(int index) {
    MapTable entry = shelf.entry();
    reader.point(entry.valueArray(), entry.valueOffset(), entry.valueLength()).skip(Long.BYTES);
    for (int i = 0; i < index; i++) {
      ValueCodec.read(types.get(i), reader);
    }
    return ValueCodec.read(types.get(index), reader);
  }

  @Override
  @Nullable Object compute() {
    if (call.kind() == AggregateKind.MAX) {
      shelf.scanBackward();
    } else {
      shelf.scan();
    }
    return switch (call.kind()) {
      case COLLECT -> multiset();
      case JSON_OBJECTAGG -> jsonObject();
      case PERCENTILE -> percentiles();
      default -> shelf.next() ? argument(0) : null;
    };
  }

  private Map<@Nullable Object, Long> multiset() {
    Map<@Nullable Object, Long> counts = new LinkedHashMap<>();
    while (shelf.next()) {
      counts.put(argument(0), count());
    }
    return counts;
  }

  private Bytes jsonObject() {
    Map<String, @Nullable Object> members = new TreeMap<>();
    while (shelf.next()) {
      Object name = argument(0);
      Object value = argument(1);
      if (name == null) {
        throw new MillraceException(
            call.label() + " was given a null key. Filter out the rows whose key is null.");
      }
      if (value == null && !call.keepsNulls()) {
        continue;
      }
      if (count() > 1 || members.containsKey(name.toString())) {
        throw new MillraceException(
            "%s was given the key '%s' twice. Make the keys unique within each group."
                .formatted(call.label(), name));
      }
      members.put(name.toString(), call.jsonTree(value, types.get(1)));
    }
    return Bytes.of(JsonText.write(members));
  }

  private @Nullable Object percentiles() {
    if (!shelf.next()) {
      return null;
    }
    Object fractions = argument(1);
    long total = count();
    while (shelf.next()) {
      total += count();
    }
    Percentiles percentiles = new Percentiles(call.label(), types.get(1), fractions, total);
    shelf.scan();
    while (percentiles.needsMore() && shelf.next()) {
      if (argument(0) instanceof Number value) {
        percentiles.add(Numbers.toDouble(types.get(0), value), count());
      }
    }
    return percentiles.result();
  }
}
