package dev.millrace.benchmarks.jobs;

import dev.millrace.api.connector.sink.DiscardingSink;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.state.ListState;
import dev.millrace.api.state.ListStateDescriptor;
import dev.millrace.api.state.MapState;
import dev.millrace.api.state.MapStateDescriptor;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.util.Collector;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * Fills state with entries of 100 bytes, then reads them and fails if one is wrong. The arguments
 * are the kind of state (values, map, list or timers), the number of entries, and the number of
 * random entries to rewrite afterwards. It prints when each part ended, and its peak memory.
 */
@SuppressWarnings({"SameNameButDifferent", "NullAway"}) // It must also compile against Flink alone.
public final class LargeState {
  private static final int VALUE_BYTES = 100;

  private LargeState() {}

  public static void main(String[] arguments) throws Exception {
    String kind = arguments[0];
    long entries = Long.parseLong(arguments[1]);
    long last = entries + Long.parseLong(arguments[2]) - 1;
    boolean oneKey = kind.equals("map") || kind.equals("list");
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment.setParallelism(1);
    environment.enableCheckpointing(10_000);
    environment
        .fromSequence(0, last)
        .keyBy(number -> oneKey ? 0L : entryOf(number, entries))
        .process(new Keep(kind, entries, last))
        .uid("keep")
        .sinkTo(new DiscardingSink<>());
    environment.execute();
  }

  private static long entryOf(long number, long entries) {
    return number < entries ? number : new SplittableRandom(number).nextLong(entries);
  }

  private static final class Keep extends KeyedProcessFunction<Long, Long, Long> {
    private final String kind;
    private final long entries;
    private final long last;
    private transient ValueState<byte[]> value;
    private transient MapState<Long, byte[]> map;
    private transient ListState<byte[]> list;
    private transient SplittableRandom random;
    private transient long since;
    private transient long fired;

    Keep(String kind, long entries, long last) {
      this.kind = kind;
      this.entries = entries;
      this.last = last;
    }

    @Override
    public void open(OpenContext context) {
      value = getRuntimeContext().getState(new ValueStateDescriptor<>("value", byte[].class));
      map =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("map", Long.class, byte[].class));
      list = getRuntimeContext().getListState(new ListStateDescriptor<>("list", byte[].class));
      random = new SplittableRandom(1);
      since = System.nanoTime();
    }

    @Override
    public void processElement(Long number, Context context, Collector<Long> out) throws Exception {
      long entry = entryOf(number, entries);
      byte[] bytes = new byte[VALUE_BYTES];
      random.nextBytes(bytes);
      ByteBuffer.wrap(bytes).putLong(entry);
      if (kind.equals("list")) {
        list.add(bytes);
      } else if (kind.equals("map")) {
        check(map.get(entry), entry, number >= entries);
        map.put(entry, bytes);
      } else {
        check(value.value(), entry, number >= entries);
        value.update(bytes);
      }
      if (kind.equals("timers")) {
        context
            .timerService()
            .registerEventTimeTimer(new SplittableRandom(entry).nextLong(entries));
      }
      if (number == entries - 1) {
        report("filled", entries);
      } else if (number == last) {
        report("rewritten", last + 1 - entries);
      } else if (number < entries && (number + 1) % (entries / 5 + 1) == 0) {
        System.out.printf(
            "  so far  %,11d records, %,9.0f a second%n",
            number + 1, (number + 1) * 1e9 / (System.nanoTime() - since));
      }
      if (number == last && kind.equals("list")) {
        long position = 0;
        for (byte[] element : list.get()) {
          check(element, entryOf(position++, entries), true);
        }
        report("read", position);
      }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Long> out) throws Exception {
      check(value.value(), context.getCurrentKey(), true);
      value.clear();
      if (++fired == entries) {
        report("fired", fired);
      }
    }

    private static void check(byte[] stored, long entry, boolean expected) {
      if (expected
          ? stored == null || ByteBuffer.wrap(stored).getLong() != entry
          : stored != null) {
        throw new IllegalStateException("Entry " + entry + " is wrong");
      }
    }

    private void report(String part, long records) throws Exception {
      String peak =
          Files.readAllLines(Path.of("/proc/self/status")).stream()
              .filter(line -> line.startsWith("VmHWM"))
              .findFirst()
              .orElseThrow();
      System.out.printf(
          "%-9s %,11d records, %,9.0f a second, peak memory %d MiB%n",
          part,
          records,
          records * 1e9 / (System.nanoTime() - since),
          Long.parseLong(peak.replaceAll("\\D", "")) >> 10);
      since = System.nanoTime();
    }
  }
}
