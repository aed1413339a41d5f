package dev.millrace.runtime.stream.batch;

import dev.millrace.api.MillraceException;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.KeyExtractor;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keys that a user's selector finds in a batch. */
public final class ObjectKeys implements KeyExtractor {
  /** Keys that a sender has found, which serve only the receiver at the other end of its edge. */
  public record Carried(Object edge, Keys keys) {}

  private final String operator;
  private final Object edge;
  private final KeySelector<@Nullable Object, @Nullable Object> selector;
  private final Serializer<Object> serializer;
  private final Keys keys = new Keys();

  /** The two ends of an edge have the same supplier, which gives each a selector of its own. */
  public ObjectKeys(
      String operator,
      Supplier<KeySelector<@Nullable Object, @Nullable Object>> selectors,
      Serializer<Object> serializer) {
    this.operator = operator;
    this.edge = selectors;
    this.selector = selectors.get();
    this.serializer = serializer;
  }

  @Override
  public Keys keys(Batch batch) {
    ObjectBatch records = (ObjectBatch) batch;
    Carried carried = records.keys();
    return carried != null && carried.edge == edge ? carried.keys : extract(records);
  }

  @Override
  public Batch select(Batch batch, int[] positions, int count) {
    return ((ObjectBatch) batch)
        .select(positions, count)
        .carrying(new Carried(edge, keys.select(positions, count)));
  }

  private Keys extract(ObjectBatch records) {
    ByteWriter out = keys.reset();
    try {
      for (int i = 0; i < records.size(); i++) {
        add(records.values()[i], out);
      }
    } catch (Exception e) {
      throw UserCode.failure(operator, e);
    }
    keys.hashAll();
    return keys;
  }

  @SuppressWarnings("NullAway") // A selector gets what was emitted, null too.
  private void add(@Nullable Object record, ByteWriter out) throws Exception {
    Object key = selector.getKey(record);
    if (key == null) {
      throw new MillraceException(
          "The key selector of '"
              + operator
              + "' gave null. Filter such records out, or give them a key.");
    }
    serializer.write(key, out);
    keys.endUnhashedKey();
  }
}
