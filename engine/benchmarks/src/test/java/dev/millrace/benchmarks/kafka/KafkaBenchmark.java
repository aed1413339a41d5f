package dev.millrace.benchmarks.kafka;

import dev.millrace.benchmarks.kafka.Engines.Engine;
import dev.millrace.testservers.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures a Kafka to Kafka JSON job on both engines. The broker's own work is not counted. */
@Command(name = "compare-kafka", mixinStandardHelpOptions = true)
public final class KafkaBenchmark implements Callable<Integer> {
  private static final int PARTITIONS = 4;
  private static final int FEW = 100;

  /** Flink's producer gets the large batches that Millrace's has by default. */
  private static final String SCRIPT =
      """
      CREATE TABLE orders (
        id BIGINT, customer STRING, item STRING, quantity INT, price DECIMAL(10, 2), note STRING,
        placed TIMESTAMP(3)
      ) WITH ('connector' = 'kafka', 'topic' = '%2$s', 'properties.bootstrap.servers' = '%1$s',
        'properties.isolation.level' = 'read_committed', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset');
      CREATE TABLE priced (
        id BIGINT, customer STRING, item STRING, total DECIMAL(14, 2), note STRING, placed TIMESTAMP(3)
      ) WITH ('connector' = 'kafka', 'topic' = '%3$s', 'properties.bootstrap.servers' = '%1$s',
        'format' = 'json', 'json.encode.decimal-as-plain-number' = 'true',
        'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%3$s',
        'properties.transaction.timeout.ms' = '600000',
        'properties.batch.size' = '262144', 'properties.linger.ms' = '20');
      INSERT INTO priced
      SELECT id, customer, UPPER(item), CAST(quantity * price AS DECIMAL(14, 2)), note, placed FROM orders;
      """;

  @Option(names = "--work", required = true)
  private Path work = Path.of("");

  @Option(names = "--millrace", required = true)
  private Path millrace = Path.of("");

  @Option(names = "--flink-classes", required = true)
  private String flinkClasses = "";

  @Option(names = "--records")
  private int records = 10_000_000;

  @Option(names = "--messages", description = "Compare messages instead of speed.")
  private boolean messages;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new KafkaBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Engines engines = new Engines(work, millrace, flinkClasses);
    try (KafkaBroker broker = KafkaBroker.start()) {
      return (messages ? new MessageComparison(broker, engines).run() : compare(broker, engines))
          ? 0
          : 1;
    }
  }

  private boolean compare(KafkaBroker broker, Engines engines)
      throws IOException, InterruptedException {
    fill(broker, "few", FEW);
    fill(broker, "many", records);
    List<Double> rates = new ArrayList<>();
    Set<List<Long>> digests = new HashSet<>();
    for (Engine engine : Engine.values()) {
      // A run on a hundred records measures start-up, which counts for neither engine.
      double idle = cpuSeconds(broker, engines, engine, "few");
      double busy = cpuSeconds(broker, engines, engine, "many");
      rates.add(records / (busy - idle));
      digests.add(digest(broker, engine + "-many"));
      System.out.printf(
          Locale.ROOT,
          "%-9s %,10.0f records per CPU-second (%.1f s, less %.1f s of start-up)%n",
          engine,
          records / (busy - idle),
          busy,
          idle);
    }
    boolean same = digests.size() == 1 && digests.iterator().next().get(0) == records;
    System.out.printf(
        Locale.ROOT,
        "Ratio %.2f. The outputs %s.%n",
        rates.get(1) / rates.get(0),
        same ? "are the same" : "DIFFER");
    return same;
  }

  private static double cpuSeconds(KafkaBroker broker, Engines engines, Engine engine, String input)
      throws IOException, InterruptedException {
    String output = engine + "-" + input;
    broker.createTopic(output, PARTITIONS);
    return engines.run(engine, SCRIPT.formatted(broker.address(), input, output), 2).cpuSeconds();
  }

  static void fill(KafkaBroker broker, String topic, int count) {
    broker.createTopic(topic, PARTITIONS);
    Random random = new Random(1);
    try (var producer = broker.producer(Map.of("batch.size", "262144", "linger.ms", "50"))) {
      for (int id = 0; id < count; id++) {
        String order =
            "{\"id\":"
                + id
                + ",\"customer\":\"customer-"
                + random.nextInt(100_000)
                + "\",\"item\":\"item-"
                + random.nextInt(1000)
                + "\",\"quantity\":"
                + (1 + random.nextInt(9))
                + ",\"price\":"
                + random.nextInt(500)
                + "."
                + (10 + random.nextInt(90))
                + ",\"note\":\"leave it at the door\",\"placed\":\"2024-05-17 10:"
                + (10 + random.nextInt(50))
                + ":"
                + (10 + random.nextInt(50))
                + "."
                + (100 + random.nextInt(900))
                + "\"}";
        Future<?> unused = producer.send(new ProducerRecord<>(topic, id % PARTITIONS, null, order));
      }
    }
  }

  /** The number of committed records, and a sum of their hashes. */
  private static List<Long> digest(KafkaBroker broker, String topic) {
    long[] digest = new long[2];
    broker.forEachRecord(
        topic,
        record -> {
          long hash = record.value().hashCode();
          digest[0]++;
          digest[1] += hash * hash * hash;
        });
    return List.of(digest[0], digest[1]);
  }
}
