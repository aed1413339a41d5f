package dev.millrace.sql.aggregate.function;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.ValueCodec;
import dev.millrace.sql.function.json.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The functions that need values in order of arrival. The log maps a sequence number to a row's
 * arguments. If rows can be taken back, an index finds the oldest number of equal arguments.
 */
final class ValueLog extends StoredValues {
  // The index sorts first, so that the log's end is the group's last entry.
  private static final byte INDEX = 0;
  private static final byte LOG = 1;
  private static final Bytes COMMA = Bytes.of(",");

  private final boolean indexed;
  private final ByteWriter arguments = new ByteWriter();

  ValueLog(
      AggregateSpec call,
      List<DataType> types,
      boolean retracting,
      GroupTable groups,
      ValueShelf shelf) {
    super(call, types, groups, shelf);
    this.indexed = retracting;
  }

  static MillraceException moreThanOneValue() {
    return new MillraceException(
        "A subquery that is used as a single value returned more than one row."
            + " Aggregate its rows, or narrow its WHERE clause.");
  }

  @Override
  public void update(Updates updates) {
    for (int i = 0; i < updates.count; i++) {
      int row = updates.rows[i];
      change(updates.groups[row]);
      writeArguments(updates, row, arguments.reset());
      if (updates.signs[row] > 0) {
        append();
      } else {
        removeOldest();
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
          if (subkey.readByte() == LOG) {
            arguments.reset().write(value.array(), value.position(), value.remaining());
            change(group);
            append();
          }
        });
  }

  private void append() {
    long sequence = standOnLast() ? shelf.scannedSubkey().readOrderedLong() + 1 : 0;
    seekLog(sequence);
    shelf.entry().put(arguments);
    if (indexed) {
      startIndexSubkey().writeOrderedLong(sequence);
      shelf.seek();
      shelf.entry().edit(0);
    }
  }

  private void removeOldest() {
    startIndexSubkey();
    shelf.scanFromSubkey();
    if (!shelf.next()) {
      return;
    }
    ByteReader found = shelf.scannedSubkey();
    int length = arguments.size();
    if (found.readByte() == INDEX && found.remaining() == length + Long.BYTES) {
      int start = found.skip(length);
      if (Arrays.equals(found.array(), start, start + length, arguments.array(), 0, length)) {
        long sequence = found.readOrderedLong();
        shelf.entry().remove();
        seekLog(sequence);
        shelf.entry().remove();
      }
    }
  }

  private ByteWriter startIndexSubkey() {
    ByteWriter subkey = shelf.newSubkey();
    subkey.writeByte(INDEX);
    subkey.write(arguments.array(), 0, arguments.size());
    return subkey;
  }

  private void seekLog(long sequence) {
    ByteWriter subkey = shelf.newSubkey();
    subkey.writeByte(LOG);
    subkey.writeOrderedLong(sequence);
    shelf.seek();
  }

  private boolean standOnLast() {
    shelf.scanBackward();
    return shelf.next() && shelf.scannedSubkey().readByte() == LOG;
  }

  private boolean standOnFirst() {
    shelf.newSubkey().writeByte(LOG);
    shelf.scanFromSubkey();
    return shelf.next();
  }

  private @Nullable Object value() {
    return ValueCodec.read(types.get(0), shelf.entry().value());
  }

  @Override
  @Nullable Object compute() {
    if (!(call.kind() == AggregateKind.LAST_VALUE ? standOnLast() : standOnFirst())) {
      return call.kind() == AggregateKind.JSON_ARRAYAGG ? Bytes.of("[]") : null;
    }
    return switch (call.kind()) {
      case LISTAGG -> joined();
      case ARRAY_AGG -> list();
      case JSON_ARRAYAGG ->
          Bytes.of(
              JsonText.write(list().stream().map(v -> call.jsonTree(v, types.get(0))).toList()));
      case SINGLE_VALUE -> single();
      default -> value();
    };
  }

  private @Nullable Object single() {
    Object value = value();
    if (shelf.next()) {
      throw moreThanOneValue();
    }
    return value;
  }

  private List<@Nullable Object> list() {
    List<@Nullable Object> values = new ArrayList<>();
    do {
      values.add(value());
    } while (shelf.next());
    return values;
  }

  private Bytes joined() {
    ByteWriter text = new ByteWriter();
    boolean first = true;
    do {
      ByteReader in = shelf.entry().value();
      Bytes value = (Bytes) Objects.requireNonNull(ValueCodec.read(types.get(0), in));
      Object separator = types.size() > 1 ? ValueCodec.read(types.get(1), in) : COMMA;
      if (!first && separator instanceof Bytes between) {
        text.write(between.array(), between.offset(), between.length());
      }
      text.write(value.array(), value.offset(), value.length());
      first = false;
    } while (shelf.next());
    return new Bytes(text.array(), 0, text.size());
  }
}
