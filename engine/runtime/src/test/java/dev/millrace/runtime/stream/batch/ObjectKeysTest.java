package dev.millrace.runtime.stream.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ObjectKeysTest {
  private final AtomicInteger calls = new AtomicInteger();

  @SuppressWarnings("UnnecessaryLambda") // An edge is known by this very object.
  private final Supplier<KeySelector<@Nullable Object, @Nullable Object>> edge =
      () ->
          record -> {
            calls.incrementAndGet();
            return record;
          };

  @Test
  void aReceiverGetsTheSendersKeysWithoutCallingTheSelector() {
    Batch part = everyOtherText();
    calls.set(0);
    List<String> carried = shown(keys(edge).keys(part.slice(0, part.size())));
    assertThat(calls).hasValue(0);
    ObjectBatch bare = new ObjectBatch(((ObjectBatch) part).values(), null, part.size());
    assertThat(carried).hasSize(100).isEqualTo(shown(keys(edge).keys(bare)));
  }

  @Test
  void anotherEdgeFindsItsOwnKeys() {
    assertThat(shown(keys(() -> record -> "same").keys(everyOtherText())).stream().distinct())
        .hasSize(1);
  }

  private Batch everyOtherText() {
    Object[] texts = IntStream.range(0, 200).mapToObj(i -> "x".repeat(i % 23) + i).toArray();
    ObjectBatch batch = new ObjectBatch(texts, null, texts.length);
    ObjectKeys sender = keys(edge);
    sender.keys(batch);
    return sender.select(batch, IntStream.range(0, 100).map(i -> 2 * i + 1).toArray(), 100);
  }

  @SuppressWarnings("unchecked")
  private static ObjectKeys keys(
      Supplier<KeySelector<@Nullable Object, @Nullable Object>> selectors) {
    Serializer<?> texts = Serializers.forKey(Types.STRING);
    return new ObjectKeys("test", selectors, (Serializer<Object>) texts);
  }

  private static List<String> shown(Keys keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(
            i -> {
              byte[] bytes = keys.get(i).copy().array();
              assertThat(keys.hash(i)).isEqualTo(Key.of(bytes).hash());
              return HexFormat.of().formatHex(bytes);
            })
        .toList();
  }
}
