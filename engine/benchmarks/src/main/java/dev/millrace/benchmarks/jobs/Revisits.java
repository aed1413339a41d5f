package dev.millrace.benchmarks.jobs;

import dev.millrace.api.connector.sink.DiscardingSink;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.functions.TaskInfo;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.util.Collector;
import java.util.SplittableRandom;

/**
 * Gives each of many keys 100 random bytes, then goes on rewriting random keys. The arguments are
 * the number of keys, and the milliseconds to sleep before each rewrite. It tells on standard
 * output when the keys are filled, and when each subtask was at work.
 */
@SuppressWarnings({"SameNameButDifferent", "NullAway"}) // It must also compile against Flink alone.
public final class Revisits {
  private static final int VALUE_BYTES = 100;
  private static final long COUNTED_MILLIS = 10_000;

  private Revisits() {}

  public static void main(String[] arguments) throws Exception {
    long keys = Long.parseLong(arguments[0]);
    long sleepMillis = Long.parseLong(arguments[1]);
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment.enableCheckpointing(10_000);
    environment.setBufferTimeout(5);
    environment
        .fromSequence(0, Long.MAX_VALUE - 1)
        .setParallelism(1)
        .uid("numbers")
        .map(number -> number < keys ? number : revisit(number, keys, sleepMillis))
        .setParallelism(1)
        .keyBy(key -> key)
        .process(new Rewrite())
        .uid("rewrite")
        .sinkTo(new DiscardingSink<>());
    environment.execute();
  }

  private static long revisit(long number, long keys, long sleepMillis) throws Exception {
    if (number == keys) {
      tell("filled 0 0");
    }
    if (sleepMillis > 0) {
      Thread.sleep(sleepMillis);
    }
    return new SplittableRandom(number).nextLong(keys);
  }

  private static void tell(String line) {
    System.out.println(line);
    System.out.flush();
  }

  private static final class Rewrite extends KeyedProcessFunction<Long, Long, Long> {
    private transient ValueState<byte[]> value;
    private transient SplittableRandom random;
    private transient TaskInfo task;
    private transient long countingSince;
    private transient long counted;
    private transient long last;

    @Override
    public void open(OpenContext context) {
      value = getRuntimeContext().getState(new ValueStateDescriptor<>("value", byte[].class));
      random = new SplittableRandom();
      task = getRuntimeContext().getTaskInfo();
    }

    @Override
    public void processElement(Long key, Context context, Collector<Long> out) throws Exception {
      boolean known = value.value() != null;
      byte[] bytes = new byte[VALUE_BYTES];
      random.nextBytes(bytes);
      value.update(bytes);
      out.collect(key);
      last = System.currentTimeMillis();
      if (known) {
        count();
      } else if (countingSince != 0) {
        throw new IllegalStateException("The value of key " + key + " is lost");
      }
    }

    @Override
    public void close() {
      report("last", last);
    }

    private void count() {
      if (countingSince == 0) {
        countingSince = last;
        report("first", last);
      } else if (last - countingSince >= COUNTED_MILLIS) {
        report("counted", counted);
        countingSince = last;
        counted = 0;
      }
      counted++;
    }

    private void report(String kind, long figure) {
      tell(kind + " " + task.getNumberOfParallelSubtasks() + " " + figure);
    }
  }
}
