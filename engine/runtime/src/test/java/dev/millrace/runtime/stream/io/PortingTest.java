package dev.millrace.runtime.stream.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.api.configuration.CheckpointingOptions;
import dev.millrace.api.configuration.Configuration;
import dev.millrace.api.connector.sink.Committer;
import dev.millrace.api.connector.sink.CommitterInitContext;
import dev.millrace.api.connector.sink.CommittingSinkWriter;
import dev.millrace.api.connector.sink.DiscardingSink;
import dev.millrace.api.connector.sink.SimpleVersionedSerializer;
import dev.millrace.api.connector.sink.Sink;
import dev.millrace.api.connector.sink.SinkWriter;
import dev.millrace.api.connector.sink.SupportsCommitter;
import dev.millrace.api.connector.sink.WriterInitContext;
import dev.millrace.api.connector.source.DataGeneratorSource;
import dev.millrace.api.connector.source.RateLimiterStrategy;
import dev.millrace.api.datastream.AsyncDataStream;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.JobClient;
import dev.millrace.api.environment.JobStatus;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.functions.MapFunction;
import dev.millrace.api.functions.RichMapFunction;
import dev.millrace.api.functions.async.AsyncFunction;
import dev.millrace.api.functions.async.AsyncRetryStrategies.FixedDelayRetryStrategyBuilder;
import dev.millrace.api.functions.async.AsyncRetryStrategy;
import dev.millrace.api.functions.async.ResultFuture;
import dev.millrace.api.functions.async.RetryPredicates;
import dev.millrace.api.metrics.MeterView;
import dev.millrace.api.tuple.Tuple3;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.types.Either;
import dev.millrace.api.util.ParameterTool;
import dev.millrace.api.windowing.assigners.GlobalWindows;
import dev.millrace.api.windowing.evictors.DeltaEvictor;
import dev.millrace.api.windowing.triggers.CountTrigger;
import dev.millrace.api.windowing.triggers.DeltaTrigger;
import dev.millrace.api.windowing.triggers.ProcessingTimeoutTrigger;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What programs written for Flink lean on, beside streams and state. */
@Timeout(60)
class PortingTest {
  private static final List<String> COMMITTED = new CopyOnWriteArrayList<>();

  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.createLocalEnvironment();

  private static <T> List<T> all(DataStream<T> stream) throws Exception {
    return stream.executeAndCollect(Integer.MAX_VALUE);
  }

  @Test
  void anAnonymousFunctionLeavesAnOuterObjectThatItDoesNotUse() throws Exception {
    long added = Long.parseLong("2");
    MapFunction<Long, Long> free =
        new MapFunction<>() {
          @Override
          public Long map(Long value) {
            return value + added;
          }
        };
    assertThat(all(env.fromData(1L).map(free))).containsExactly(3L);
    MapFunction<Long, Long> bound =
        new MapFunction<>() {
          @Override
          public Long map(Long value) {
            return new LongSupplier() {
              @Override
              public long getAsLong() {
                return env.getParallelism();
              }
            }.getAsLong();
          }
        };
    assertThatThrownBy(() -> all(env.fromData(1L).map(bound)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("PortingTest, which is not Serializable");
  }

  private static class Counting extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long value) {
      var parameters = ParameterTool.fromMap(getRuntimeContext().getGlobalJobParameters());
      getRuntimeContext().getLongCounter("sum").add(value * parameters.getInt("factor", 1));
      return value;
    }
  }

  private static final class FailsToClose extends Counting {
    @Override
    public void close() throws IOException {
      throw new IOException("unsent");
    }
  }

  @Test
  void aFailureToCloseFailsTheJob() {
    env.fromData(1L).map(new FailsToClose()).name("Send").sinkTo(new DiscardingSink<>());
    assertThatThrownBy(env::execute).hasMessageContainingAll("'Send' failed", "unsent");
  }

  @Test
  void anAsynchronousJobGivesItsAccumulatorsOrIsCancelled() throws Exception {
    ParameterTool parameters = ParameterTool.fromArgs("--dry -factor -2".split(" ", -1));
    assertThat(parameters.has("dry")).isTrue();
    env.getConfig().setGlobalJobParameters(parameters);
    env.setParallelism(3).fromSequence(1, 100).map(new Counting());
    assertThat(env.executeAsync().getAccumulators().get()).isEqualTo(Map.of("sum", -10_100L));
    env.fromSequence(0, Long.MAX_VALUE).sinkTo(new DiscardingSink<>());
    JobClient endless = env.executeAsync();
    assertThat(endless.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
    endless.cancel().get();
    assertThat(endless.getJobStatus().get()).isEqualTo(JobStatus.CANCELED);
  }

  /** Fails or finds nothing, in turn, as many times as its input says. */
  private static final class Flaky implements AsyncFunction<Integer, String> {
    private final Map<Integer, Integer> tries = new HashMap<>();

    @Override
    public void asyncInvoke(Integer failures, ResultFuture<String> result) {
      int attempt = tries.merge(failures, 1, Integer::sum);
      if (attempt > failures) {
        result.complete(List.of(failures + " at " + attempt));
      } else if (attempt % 2 == 0) {
        result.complete(List.of());
      } else {
        result.completeExceptionally(new IOException("attempt " + attempt));
      }
    }

    @Override
    public void timeout(Integer failures, ResultFuture<String> result) {
      result.complete(List.of("late"));
    }
  }

  @SuppressWarnings("unchecked")
  private List<String> retried(long delay, long timeout, Integer... failures) throws Exception {
    AsyncRetryStrategy<String> retry =
        new FixedDelayRetryStrategyBuilder<String>(2, delay)
            .ifResult(RetryPredicates.EMPTY_RESULT_PREDICATE)
            .ifException(RetryPredicates.HAS_EXCEPTION_PREDICATE)
            .build();
    return all(
        AsyncDataStream.orderedWaitWithRetry(
            env.fromData(failures), new Flaky(), timeout, TimeUnit.MILLISECONDS, retry));
  }

  @Test
  void requestsAreRetriedWithinTheirAttemptsAndTime() throws Exception {
    assertThat(retried(5, 60_000, 2, 0, 1)).containsExactly("2 at 3", "0 at 1", "1 at 2");
    assertThat(retried(600_000, 20, 1, 0)).containsExactly("late", "0 at 1");
    assertThatThrownBy(() -> retried(5, 60_000, 3)).hasMessageContaining("attempt 3");
  }

  private static final class Batches implements Sink<Long>, SupportsCommitter<String> {
    @Override
    public SinkWriter<Long> createWriter(WriterInitContext context) {
      return new CommittingSinkWriter<Long, String>() {
        private final List<Long> batch = new ArrayList<>();

        @Override
        public void write(Long element, Context context) {
          batch.add(element);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public Collection<String> prepareCommit() {
          List<String> staged = batch.isEmpty() ? List.of() : List.of(batch.toString());
          batch.clear();
          return staged;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public Committer<String> createCommitter(CommitterInitContext context) {
      return new Committer<>() {
        @Override
        public void commit(Collection<CommitRequest<String>> requests) {
          for (CommitRequest<String> request : requests) {
            if (request.getNumberOfRetries() == 0) {
              request.retryLater();
            } else {
              COMMITTED.add(request.getCommittable());
            }
          }
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public SimpleVersionedSerializer<String> getCommittableSerializer() {
      return new SimpleVersionedSerializer<>() {
        @Override
        public int getVersion() {
          return 7;
        }

        @Override
        public byte[] serialize(String value) {
          return value.getBytes(UTF_8);
        }

        @Override
        public String deserialize(int version, byte[] bytes) {
          return version + new String(bytes, UTF_8);
        }
      };
    }
  }

  @Test
  void aCommitterGetsWhatEachCheckpointHolds() throws Exception {
    env.configure(
        new Configuration()
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(20)));
    assertThat(env.getCheckpointInterval()).isEqualTo(20);
    var paced =
        new DataGeneratorSource<Long>(n -> n, 6, RateLimiterStrategy.perCheckpoint(2), Types.LONG);
    env.fromSource(paced, WatermarkStrategy.noWatermarks(), "paced").sinkTo(new Batches());
    env.execute();
    assertThat(COMMITTED).allMatch(batch -> batch.matches("7\\[\\d(, \\d)?]"));
    assertThat(String.join("", COMMITTED).replaceAll("[^0-5]", "")).isEqualTo("012345");
  }

  @Test
  void windowsFireByDistanceAtTheEndOrAfterSilence() throws Exception {
    assertThat(
            all(
                env.fromData(1, 2, 7, 8, 20)
                    .windowAll(GlobalWindows.create())
                    .trigger(
                        DeltaTrigger.of(
                            5,
                            (first, second) -> second - first,
                            Types.INT.createSerializer(env.getConfig().getSerializerConfig())))
                    .evictor(
                        DeltaEvictor.<Integer, dev.millrace.api.windowing.windows.GlobalWindow>of(
                            6, (first, second) -> second - first))
                    .sum(0)))
        .containsExactly(9, 20);
    assertThat(
            all(
                env.fromData(1, 2, 3)
                    .windowAll(GlobalWindows.createWithEndOfStreamTrigger())
                    .sum(0)))
        .containsExactly(6);
    var slow =
        new DataGeneratorSource<Long>(
            n -> n + 5, 9, RateLimiterStrategy.perSecond(0.001), Types.LONG);
    assertThat(
            env.fromSource(slow, WatermarkStrategy.noWatermarks(), "slow")
                .windowAll(GlobalWindows.create())
                .trigger(ProcessingTimeoutTrigger.of(CountTrigger.of(9), Duration.ofMillis(5)))
                .sum(0)
                .executeAndCollect(1))
        .containsExactly(5L);
  }

  @Test
  void tuplesAreProjectedAndEithersStored() throws Exception {
    assertThat(all(env.fromData(Tuple3.of("a", 1, 2L)).project(2, 0))).hasToString("[(2,a)]");
    DataStream<Either<String, Integer>> mixed =
        env.fromData(Types.EITHER(Types.STRING, Types.INT), Either.Left("a"), Either.Right(1));
    assertThat(all(mixed)).containsExactly(Either.Left("a"), Either.Right(1));
  }

  @Test
  void aMeterCountsAndHasARate() {
    MeterView meter = new MeterView(60);
    meter.markEvent(5);
    assertThat(meter.getCount()).isEqualTo(5);
    assertThat(meter.getRate()).isPositive().isLessThanOrEqualTo(5);
  }
}
