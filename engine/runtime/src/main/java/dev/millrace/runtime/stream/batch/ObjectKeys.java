package dev.millrace.runtime.stream.batch;

import dev.millrace.api.MillraceException;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.KeyExtractor;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.stream.serializer.Serializer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys that a user's selector finds in a batch, as bytes and as objects. */
public final class ObjectKeys implements KeyExtractor {
  private final String operator;
  private final KeySelector<@Nullable Object, @Nullable Object> selector;
  private final Serializer<Object> serializer;
  private final Keys keys = new Keys();
  private @Nullable Object[] objects = new Object[0];

  /** Takes a copy of the selector that nobody else uses. */
  public ObjectKeys(
      String operator,
      KeySelector<@Nullable Object, @Nullable Object> selector,
      Serializer<Object> serializer) {
    this.operator = operator;
    this.selector = selector;
    this.serializer = serializer;
  }

  @Override
  public Keys keys(Batch batch) {
    ObjectBatch records = (ObjectBatch) batch;
    if (objects.length < records.size()) {
      objects = new Object[records.size()];
    }
    ByteWriter out = keys.reset();
    try {
      for (int i = 0; i < records.size(); i++) {
        Object key = selector.getKey(records.values()[i]);
        if (key == null) {
          throw new MillraceException(
              "The key selector of '"
                  + operator
                  + "' gave null. Filter such records out, or give them a key.");
        }
        objects[i] = key;
        serializer.write(key, out);
        keys.endKey();
      }
    } catch (Exception e) {
      throw UserCode.failure(operator, e);
    }
    return keys;
  }

  /** The key of a record of the last batch. */
  public Object object(int record) {
    return Objects.requireNonNull(objects[record]);
  }
}
