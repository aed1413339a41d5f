package dev.millrace.runtime.stream.io;

import static org.awaitility.Awaitility.await;

import dev.millrace.api.connector.sink.TwoPhaseSink;
import dev.millrace.api.connector.sink.WriterInitContext;
import dev.millrace.api.connector.source.SourceReaderContext;
import dev.millrace.api.connector.source.SplitSource;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.runtime.coordinator.Coordinator;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.stream.plan.PipelineCompiler;
import dev.millrace.runtime.worker.LocalJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a program over the numbers below {@link #COUNT}, a third each at parallelism 1, 4 and 2,
 * with a stop between them. The numbers with the same remainder by {@link #SPLITS} come in order.
 */
final class Stages {
  static final int COUNT = 600;
  static final int SPLITS = 5;

  private static final AtomicLong RELEASED = new AtomicLong();
  private static final AtomicLong READ = new AtomicLong();
  private static final Map<String, List<String>> COMMITTED = new ConcurrentHashMap<>();

  private Stages() {}

  /** Returns what the sink has committed. */
  static List<String> run(
      java.util.function.Function<DataStream<Long>, DataStream<String>> program) {
    RELEASED.set(0);
    READ.set(0);
    COMMITTED.clear();
    MemoryStorage storage = new MemoryStorage();
    for (int parallelism : new int[] {1, 4, 2}) {
      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      env.setParallelism(parallelism).enableCheckpointing(20);
      WatermarkStrategy<Long> watermarks =
          WatermarkStrategy.<Long>forMonotonousTimestamps()
              .withTimestampAssigner((number, earlier) -> number);
      program.apply(env.fromSource(new Numbers(), watermarks, "numbers")).sinkTo(new Ledger());
      Pipeline pipeline = env.takePipeline();
      LocalJob job =
          new LocalJob(
              PipelineCompiler.compile(pipeline, Stages.class.getClassLoader()),
              JobSettings.of(pipeline.options()),
              storage,
              Set.of(),
              System.out);
      long released = RELEASED.addAndGet(COUNT / 3);
      CompletableFuture<?> running =
          CompletableFuture.runAsync(
              () -> job.run(new Coordinator.Listener() {}), work -> new Thread(work).start());
      if (released < COUNT) {
        await()
            .atMost(Duration.ofSeconds(60))
            .pollInterval(Duration.ofMillis(5))
            .until(() -> READ.get() >= released || running.isDone());
        job.stop(true);
      }
      running.orTimeout(60, TimeUnit.SECONDS).join();
    }
    return COMMITTED.values().stream().flatMap(List::stream).toList();
  }

  private static final class Numbers implements SplitSource<Long, Long> {
    @Override
    public Map<String, Long> splits() {
      return IntStream.range(0, SPLITS)
          .boxed()
          .collect(Collectors.toMap(i -> "from " + i, i -> (long) i));
    }

    @Override
    public Reader<Long, Long> open(String split, Long start, SourceReaderContext context) {
      return new Reader<>() {
        private long next = start;

        @Override
        public boolean poll(Output<Long> output) {
          if (next < RELEASED.get()) {
            output.collect(next);
            next += SPLITS;
            READ.incrementAndGet();
          }
          return next < COUNT;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }

  public record Entry(String id, List<String> lines) {}

  private static final class Ledger implements TwoPhaseSink<String, Entry> {
    @Override
    public Writer<String, Entry> createWriter(WriterInitContext context, Attempt attempt) {
      return new Writer<>() {
        private final List<String> lines = new ArrayList<>();
        private int entries;

        @Override
        public void write(String line) {
          lines.add(line);
        }

        @Override
        public List<Entry> prepareCommit() {
          String id =
              attempt + " " + context.getTaskInfo().getIndexOfThisSubtask() + " " + entries++;
          Entry entry = new Entry(id, List.copyOf(lines));
          lines.clear();
          return List.of(entry);
        }
      };
    }

    @Override
    public void commit(Entry staged) {
      COMMITTED.putIfAbsent(staged.id(), staged.lines());
    }
  }
}
