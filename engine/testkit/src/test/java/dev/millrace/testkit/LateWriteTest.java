package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.functions.co.KeyedBroadcastProcessFunction;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LateWriteTest {
  private static final MapStateDescriptor<Integer, List<String>> LISTS =
      new MapStateDescriptor<>("lists", Types.INT, Types.LIST(Types.STRING));

  @Test
  void anEntryThatIsSetWhileNoKeyIsCurrentReachesTheNextSnapshot() {
    var unused = new MapStateDescriptor<>("unused", Types.INT, Types.INT);
    try (var harness =
        Harness.of(
            Types.INT,
            Types.STRING,
            (keys, texts) ->
                keys.keyBy(key -> key).connect(texts.broadcast(unused)).process(new SetsAll()))) {
      harness.process(1);
      harness.processSecond("new");
      harness.rescale(2);
      harness.process(1);
      assertThat(harness.takeValues()).containsExactly("null", "[new]");
    }
  }

  private static final class SetsAll
      extends KeyedBroadcastProcessFunction<Integer, Integer, String, String> {
    @Override
    public void processElement(Integer key, ReadOnlyContext context, Collector<String> out)
        throws Exception {
      var lists = getRuntimeContext().getMapState(LISTS);
      out.collect(String.valueOf(lists.get(0)));
      lists.put(0, List.of("old"));
    }

    @Override
    public void processBroadcastElement(String text, Context context, Collector<String> out)
        throws Exception {
      List<Map.Entry<Integer, List<String>>> entries = new ArrayList<>();
      context.applyToKeyedState(LISTS, (key, lists) -> lists.entries().forEach(entries::add));
      entries.forEach(entry -> entry.setValue(List.of(text)));
    }
  }
}
