package dev.millrace.benchmarks.faults;

import dev.millrace.benchmarks.faults.inside.FaultyStorage;
import dev.millrace.benchmarks.faults.job.Place;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.testservers.KafkaBroker;
import dev.millrace.testservers.Postgres;
import dev.millrace.testservers.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The real systems around a job: its input, its sinks and its storage. Only those that a run needs
 * are started.
 */
final class Surroundings implements AutoCloseable {
  static final int PARTITIONS = 3;

  private final Path folder;
  private final Map<String, Restart> restarts = new TreeMap<>();
  private final Deque<Runnable> closers = new ArrayDeque<>();
  private @Nullable KafkaBroker broker;
  private int files;

  interface Restart {
    void run() throws IOException;
  }

  record Input(Place place, Consumer<List<String>> writer) {}

  /** The reader gives all that can be seen now. */
  record Output(Place place, Callable<List<String>> reader, Checker checker) {
    Output(Place place, Callable<List<String>> reader) {
      this(place, reader, new Checker(place.kind().name()));
    }
  }

  record State(String location, Map<String, String> options) {
    Storage open() {
      return FaultyStorage.real(location, options);
    }
  }

  Surroundings(Path folder) {
    this.folder = folder;
  }

  /** By the name of the server. */
  Map<String, Restart> restarts() {
    return restarts;
  }

  Input input(Place.Kind kind) throws IOException {
    if (kind == Place.Kind.KAFKA) {
      broker().createTopic(Place.INPUT, PARTITIONS);
      KafkaProducer<String, String> producer =
          broker().producer(Map.of("delivery.timeout.ms", "900000"));
      closers.push(() -> producer.close(Duration.ZERO));
      return new Input(
          new Place(kind, broker().address()),
          lines -> {
            for (int i = 0; i < lines.size(); i++) {
              var unused =
                  producer.send(
                      new ProducerRecord<>(Place.INPUT, i % PARTITIONS, null, lines.get(i)));
            }
            producer.flush();
          });
    }
    Path input = Files.createDirectories(folder.resolve(Place.INPUT));
    return new Input(
        new Place(Place.Kind.FILE, input.toString()),
        lines -> {
          try {
            Files.move(
                Files.write(input.resolve(".next"), lines),
                input.resolve("%08d".formatted(files++)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  Output output(Place.Kind kind) throws IOException {
    return switch (kind) {
      case FILE -> {
        Path output = Files.createDirectories(folder.resolve(Place.OUTPUT));
        yield new Output(new Place(kind, output.toString()), () -> visibleLines(output));
      }
      case KAFKA -> {
        broker().createTopic(Place.OUTPUT, PARTITIONS);
        yield new Output(new Place(kind, broker().address()), () -> broker().values(Place.OUTPUT));
      }
      case JDBC -> {
        Postgres database = Postgres.start();
        closers.push(database::close);
        restarts.put("database", database::restart);
        database.execute("CREATE TABLE " + Place.OUTPUT + " (line TEXT)");
        String url = database.url() + "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD;
        yield new Output(
            new Place(kind, url), () -> database.query("SELECT line FROM " + Place.OUTPUT));
      }
    };
  }

  State state(boolean inBucket) {
    if (!inBucket) {
      return new State(folder.resolve("state").toString(), Map.of());
    }
    S3Server server = S3Server.start();
    closers.push(server::close);
    restarts.put("S3 server", server::restart);
    return new State(server.uri("state"), server.options());
  }

  /** What the file sink has staged, and neither published nor cleared away. */
  List<String> hiddenOutput() {
    String[] names =
        folder.resolve(Place.OUTPUT).toFile().list((parent, name) -> name.startsWith("."));
    return names == null ? List.of() : List.of(names);
  }

  @Override
  public void close() {
    closers.forEach(Runnable::run);
  }

  private KafkaBroker broker() {
    if (broker == null) {
      broker = KafkaBroker.start();
      closers.push(broker::close);
      restarts.put("broker", broker::restart);
    }
    return broker;
  }

  private static List<String> visibleLines(Path output) throws IOException {
    List<String> lines = new ArrayList<>();
    try (DirectoryStream<Path> visible = Files.newDirectoryStream(output, "[!._]*")) {
      for (Path file : visible) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
