package dev.millrace.runtime.stream.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.connector.source.DataGeneratorSource;
import dev.millrace.api.connector.source.RateLimiterStrategy;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.functions.ProcessFunction;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlignmentTest {
  private static final int FAST_RECORDS = 100_000;
  private static final int SLOW_RECORDS = 100;

  @Test
  void aFastSourceWaitsForTheSlowOneOfItsGroup() throws Exception {
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    WatermarkStrategy<Long> aligned =
        WatermarkStrategy.<Long>forMonotonousTimestamps()
            .withWatermarkAlignment("both", Duration.ofSeconds(1))
            .withTimestampAssigner((time, previous) -> time);
    DataStream<Long> fast =
        environment.fromSource(
            new DataGeneratorSource<>(n -> n, FAST_RECORDS, Types.LONG), aligned, "fast");
    DataStream<Long> slow =
        environment.fromSource(
            new DataGeneratorSource<>(
                n -> n * 1000, SLOW_RECORDS, RateLimiterStrategy.perSecond(100), Types.LONG),
            aligned,
            "slow");

    List<Long> leads = fast.union(slow).process(new Lead()).executeAndCollect(2 * FAST_RECORDS);

    // Unaligned, the fast source would be all of 100 s ahead; aligned, only the drift and what is
    // in flight.
    assertThat(leads).hasSize(FAST_RECORDS + SLOW_RECORDS).allMatch(lead -> lead < 50_000);
  }

  private static final class Lead extends ProcessFunction<Long, Long> {
    @Override
    public void processElement(Long time, Context context, Collector<Long> out) {
      out.collect(time - Math.max(0, context.timerService().currentWatermark()));
    }
  }
}
