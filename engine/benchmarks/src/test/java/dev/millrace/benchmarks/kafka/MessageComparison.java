package dev.millrace.benchmarks.kafka;

import dev.millrace.benchmarks.kafka.Engines.Engine;
import dev.millrace.testservers.KafkaBroker;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Has both engines write the same rows in each format, and compares keys, values, headers,
 * timestamps and partitions. Then each reads what the other wrote.
 */
record MessageComparison(KafkaBroker broker, Engines engines) {
  private static final String COLUMNS =
      "id INT, name STRING, price DECIMAL(14, 8), ratio DOUBLE, born DATE, seen TIMESTAMP(3),"
          + " active BOOLEAN, tags ARRAY<STRING>";
  private static final String METADATA =
      ", stamp TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', headers MAP<STRING, BYTES> METADATA";
  private static final String ROWS =
      """
      SELECT id, name, price, ratio, DATE '1999-12-31', TIMESTAMP '2024-01-02 03:04:05.678', id > 1,
        ARRAY['a', name], TO_TIMESTAMP_LTZ(1000 * id, 3), MAP['origin', ENCODE(name, 'UTF-8')]
      FROM (VALUES (1, 'Zoë, "the" first', 1.50, 2.5e-7), (2, CAST(NULL AS STRING), -1000.25, 1e0),
        (3, '日本', 0.00000010, -1.25e10), (4, 'plain', 100.00, 3e0)) AS t (id, name, price, ratio)""";
  private static final String KEYED = "'connector' = 'kafka', 'key.fields' = 'id', ";
  private static final Map<String, String> TABLES =
      new TreeMap<>(
          Map.of(
              "json",
              KEYED + "'key.format' = 'json', 'format' = 'json'",
              "csv",
              KEYED + "'key.format' = 'csv', 'format' = 'csv'",
              "scientific",
              KEYED
                  + "'key.format' = 'csv', 'format' = 'csv',"
                  + " 'csv.write-bigdecimal-in-scientific-notation' = 'true'",
              "debezium",
              KEYED + "'key.format' = 'raw', 'format' = 'debezium-json'",
              "canal",
              KEYED + "'key.format' = 'raw', 'format' = 'canal-json'",
              "upsert",
              "'connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json',"
                  + " 'value.fields-include' = 'EXCEPT_KEY'"));

  boolean run() throws IOException, InterruptedException {
    for (Engine writer : Engine.values()) {
      StringBuilder script = new StringBuilder();
      for (String name : TABLES.keySet()) {
        broker.createTopic(writer + "-" + name, 3);
        script.append(table(name, writer)).append("INSERT INTO t_" + name + " " + ROWS + ";\n");
      }
      engines.run(writer, script.toString(), 1);
    }
    boolean same = true;
    for (String name : TABLES.keySet()) {
      same &= report(name, messages(Engine.FLINK, name), messages(Engine.MILLRACE, name));
    }
    return report("rows", read(Engine.FLINK, Engine.MILLRACE), read(Engine.MILLRACE, Engine.FLINK))
        && same;
  }

  private String table(String name, Engine writer) {
    boolean upserts = name.equals("upsert");
    return "CREATE TABLE t_%s (%s) WITH (%s, 'topic' = '%s-%1$s', 'properties.bootstrap.servers' = '%s', 'scan.bounded.mode' = 'latest-offset'%s);\n"
        .formatted(
            name,
            COLUMNS + METADATA + (upserts ? ", PRIMARY KEY (id) NOT ENFORCED" : ""),
            TABLES.get(name),
            writer,
            broker.address(),
            upserts ? "" : ", 'scan.startup.mode' = 'earliest-offset'");
  }

  private List<String> messages(Engine writer, String name) {
    return broker.records(writer + "-" + name).stream()
        .map(
            it ->
                Arrays.asList(it.partition(), it.timestamp(), it.key(), it.value(), it.headers())
                    .toString())
        .sorted()
        .toList();
  }

  private List<String> read(Engine reader, Engine writer) throws IOException, InterruptedException {
    StringBuilder script = new StringBuilder();
    for (String name : TABLES.keySet()) {
      script
          .append(table(name, writer))
          .append(
              "CREATE TABLE p_%s (%s, stamp TIMESTAMP_LTZ(3), origin BYTES) WITH ('connector' = 'print', 'print-identifier' = '%1$s');\n"
                  .formatted(name, COLUMNS))
          .append(
              "INSERT INTO p_%s SELECT id, name, price, ratio, born, seen, active, tags, stamp, headers['origin'] FROM t_%1$s;\n"
                  .formatted(name));
    }
    return engines.run(reader, script.toString(), 1).output().stream().sorted().toList();
  }

  private static boolean report(String name, List<String> flink, List<String> millrace) {
    boolean same = !flink.isEmpty() && flink.equals(millrace);
    System.out.printf("%-9s %d %s%n", name, flink.size(), same ? "the same" : "DIFFER");
    flink.stream()
        .filter(it -> !millrace.contains(it))
        .forEach(it -> System.out.println("  Flink    " + it));
    millrace.stream()
        .filter(it -> !flink.contains(it))
        .forEach(it -> System.out.println("  Millrace " + it));
    return same;
  }
}
