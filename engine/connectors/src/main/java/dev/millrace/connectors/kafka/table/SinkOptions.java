package dev.millrace.connectors.kafka.table;

import dev.millrace.connectors.kafka.sink.Writing;
import dev.millrace.connectors.option.Options;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the options that say how a table's topics are written. */
final class SinkOptions {
  private static final String GUARANTEE = "delivery-guarantee";
  private static final String PREFIX = "transactional-id-prefix";
  private static final String UNCONFIRMED = "unconfirmed-output";
  private static final String ROWS = "buffer-flush.max-rows";
  private static final String INTERVAL = "buffer-flush.interval";

  private SinkOptions() {}

  /** For a table that is read. */
  static void accept(KafkaTable table) {
    Options sink = table.options.under("sink");
    sink.accept(GUARANTEE, "semantic", PREFIX, "transaction-naming-strategy", UNCONFIRMED);
    if (table.upserts) {
      sink.accept(ROWS, INTERVAL);
    } else {
      sink.accept("partitioner");
    }
  }

  static Writing read(KafkaTable table) {
    accept(table);
    Options sink = table.options.under("sink");
    String guarantee =
        sink.choice(
            sink.text(GUARANTEE) == null ? "semantic" : GUARANTEE,
            "exactly-once",
            "exactly-once",
            "at-least-once",
            "none");
    sink.choice("transaction-naming-strategy", "INCREMENTING", "INCREMENTING", "POOLING");
    return new Writing(
        table.cluster,
        List.copyOf(table.topics.topics().keySet()),
        guarantee.equals("exactly-once"),
        sink.text(PREFIX, Writing.DEFAULT_PREFIX),
        Writing.Unconfirmed.of(sink, UNCONFIRMED),
        "'" + sink.key(UNCONFIRMED) + "'",
        table.upserts ? folding(sink) : null);
  }

  /** Whether each subtask keeps to one partition. Flink's 'round-robin' is Kafka's default too. */
  static boolean isFixed(KafkaTable table) {
    String partitioner = table.upserts ? null : table.options.text("sink.partitioner");
    if (partitioner != null && partitioner.contains(".")) {
      throw table.options.invalid(
          "sink.partitioner",
          "names a class, which is not supported. Put a Kafka Partitioner in the job's jars, and"
              + " name it in 'properties.partitioner.class'");
    }
    return partitioner != null
        && table
            .options
            .choice("sink.partitioner", "default", "default", "fixed", "round-robin")
            .equals("fixed");
  }

  private static Writing.@Nullable Folding folding(Options sink) {
    int rows = (int) sink.integer(ROWS, 0, 0, Integer.MAX_VALUE);
    Duration interval = Objects.requireNonNullElse(sink.duration(INTERVAL), Duration.ZERO);
    if ((rows == 0) != interval.isZero()) {
      throw sink.invalid(
          rows == 0 ? INTERVAL : ROWS,
          "needs '" + sink.key(rows == 0 ? ROWS : INTERVAL) + "' to be above 0 too");
    }
    return rows == 0 ? null : new Writing.Folding(rows, interval);
  }
}
