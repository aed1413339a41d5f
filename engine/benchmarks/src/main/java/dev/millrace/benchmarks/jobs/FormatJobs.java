package dev.millrace.benchmarks.jobs;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.table.StreamTableEnvironment;
import dev.millrace.api.table.TableEnvironment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes or reads each format, on whichever engine it is built for. Prints {@code cpu VERB CASE
 * SECONDS} for the bids, and the rows of every type that it reads.
 */
public final class FormatJobs {
  private static final String BID =
      "id BIGINT, bidder INT, price DECIMAL(10, 2), rate DOUBLE, channel STRING, url STRING,"
          + " won BOOLEAN, placed TIMESTAMP(3)";

  /** A column, and a value for it. */
  private static final List<List<String>> SCALARS =
      List.of(
          List.of("flag BOOLEAN", "TRUE"),
          List.of("s SMALLINT", "CAST(-32768 AS SMALLINT)"),
          List.of("l BIGINT", "-9223372036854775807"),
          List.of("f FLOAT", "CAST(1.25 AS FLOAT)"),
          List.of("d DOUBLE", "1.0E-300"),
          List.of("m DECIMAL(10, 2)", "-1.28"),
          List.of("wide DECIMAL(30, 4)", "CAST('12345678901234567890.1234' AS DECIMAL(30, 4))"),
          List.of("txt STRING", "'a,\"b\" \\ é水'"),
          List.of("bin BYTES", "x'00ff7f'"),
          List.of("dt DATE", "DATE '1969-12-31'"),
          List.of("tm TIME(0)", "TIME '23:59:58'"),
          List.of("ts TIMESTAMP(3)", "TIMESTAMP '1969-12-31 23:59:59.125'"));

  private static final List<List<String>> NESTED =
      List.of(
          List.of("ns ARRAY<INT>", "ARRAY[1, CAST(NULL AS INT)]"),
          List.of("kv MAP<STRING, DOUBLE>", "MAP['k', 0.5E0]"),
          List.of("r ROW<a INT, b STRING>", "ROW(1, 'x')"));

  /** These cases only read, from the bids' CSV with that extension. */
  private static final List<String> PACKED = List.of("gz", "zst", "bz2", "xz");

  private final String jdbcUrl;

  private FormatJobs(String jdbcUrl) {
    this.jdbcUrl = jdbcUrl;
  }

  /** Takes a JDBC URL, steps such as {@code write:flink,read:millrace}, and the cases. */
  public static void main(String[] arguments) throws Exception {
    FormatJobs jobs = new FormatJobs(arguments[0]);
    for (String step : arguments[1].split(",", -1)) {
      String[] verbAndOwner = step.split(":", -1);
      for (String name : List.of(arguments).subList(2, arguments.length)) {
        jobs.measure(verbAndOwner[0], verbAndOwner[1], name);
      }
    }
  }

  /** The first small run loads the classes, and the second measures what any job costs. */
  private void measure(String verb, String owner, String name) throws Exception {
    // Flink's S3 sink cannot complete its uploads on SeaweedFS, so both read what Millrace wrote.
    boolean fillsBucket = name.equals("s3") && verb.equals("write") && owner.equals("millrace");
    if ((PACKED.contains(name) || name.equals("s3")) && !verb.equals("read") && !fillsBucket) {
      return;
    }
    if (verb.equals("types")) {
      readTypes(owner, name);
      return;
    }
    run(verb, owner, name, "few");
    double idle = run(verb, owner, name, "few");
    double busy = run(verb, owner, name, "many");
    System.out.println("cpu " + verb + " " + name + " " + (busy - idle));
    if (verb.equals("write") && !name.equals("raw") && !name.equals("lookup")) {
      List<List<String>> types = types(name);
      String values = types.stream().map(it -> it.get(1)).collect(Collectors.joining(", "));
      execute(table("t", columns(types), name, owner + "_types"), "INSERT INTO t SELECT " + values);
    }
  }

  private double run(String verb, String owner, String name, String size) throws Exception {
    String columns = name.equals("raw") ? "url STRING" : BID;
    String selected = name.equals("raw") ? "url" : "*";
    boolean database = name.equals("jdbc") || name.equals("lookup");
    String bids =
        "CREATE TABLE bids (%s, pt AS PROCTIME()) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s.csv')"
            .formatted(BID, database && size.equals("many") ? "tenth" : size);
    String stored = table("t", columns, name, owner + "_" + size);
    String sink = "CREATE TABLE nothing (%s) WITH ('connector' = 'blackhole')";
    if (name.equals("lookup")) {
      return verb.equals("write")
          ? 0
          : execute(
              bids,
              table("t", "id BIGINT, url STRING", name, "dimension"),
              sink.formatted("id BIGINT, url STRING"),
              "INSERT INTO nothing SELECT b.id, t.url FROM bids b JOIN t FOR SYSTEM_TIME AS OF b.pt ON b.bidder = t.id");
    }
    String all = "id, bidder, price, rate, channel, url, won, placed";
    return verb.equals("write")
        ? execute(bids, stored, "INSERT INTO t SELECT " + selected.replace("*", all) + " FROM bids")
        : execute(stored, sink.formatted(columns), "INSERT INTO nothing SELECT * FROM t");
  }

  private void readTypes(String owner, String name) throws Exception {
    if (!name.equals("raw") && !name.equals("lookup")) {
      String columns = columns(types(name));
      execute(
          table("t", columns, name, owner + "_types"),
          "CREATE TABLE shown (%s) WITH ('connector' = 'print', 'print-identifier' = 'types %s')"
              .formatted(columns, name),
          "INSERT INTO shown SELECT * FROM t");
    }
  }

  private static List<List<String>> types(String name) {
    boolean flat = name.equals("csv") || name.equals("s3") || name.equals("jdbc");
    return flat ? SCALARS : Stream.concat(SCALARS.stream(), NESTED.stream()).toList();
  }

  private static String columns(List<List<String>> types) {
    return types.stream().map(it -> it.get(0)).collect(Collectors.joining(", "));
  }

  private String table(String alias, String columns, String name, String place) {
    if (PACKED.contains(name) || name.equals("s3")) {
      String size = place.replaceFirst(".*_", "");
      String path = name.equals("s3") ? "s3://millrace/" + size : size + ".csv." + name;
      return "CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
          .formatted(alias, columns, path);
    }
    String options =
        name.equals("jdbc") || name.equals("lookup")
            ? "'connector' = 'jdbc', 'url' = '%s', 'table-name' = '%s'".formatted(jdbcUrl, place)
            : "'connector' = 'filesystem', 'format' = '%s', 'path' = '%s/%s'"
                .formatted(name, name, place);
    if (name.equals("parquet") && place.endsWith("_types")) {
      // Otherwise Flink writes a timestamp from before 1970 a second late.
      options += ", 'parquet.utc-timezone' = 'true'";
    }
    return "CREATE TABLE %s (%s) WITH (%s)".formatted(alias, columns, options);
  }

  /** Returns the CPU-seconds that the process took. */
  private static double execute(String... statements) throws Exception {
    OperatingSystemMXBean process =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long before = process.getProcessCpuTime();
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(1);
    env.getConfig().enableObjectReuse();
    TableEnvironment tables = StreamTableEnvironment.create(env);
    for (String statement : statements) {
      tables.executeSql(statement).await();
    }
    // Compilation that a job has set off must count for it, and not for the next one.
    long after = process.getProcessCpuTime();
    for (int wait = 0; wait < 50; wait++) {
      long earlier = after;
      Thread.sleep(60);
      after = process.getProcessCpuTime();
      if (after - earlier <= 10_000_000) {
        break;
      }
    }
    return (after - before) / 1e9;
  }
}
