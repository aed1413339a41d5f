package dev.millrace.benchmarks.faults;

import dev.millrace.benchmarks.faults.inside.FaultyStorage;
import dev.millrace.benchmarks.faults.inside.Sabotage;
import dev.millrace.benchmarks.faults.job.JavaJob;
import dev.millrace.benchmarks.faults.job.Place;
import dev.millrace.benchmarks.faults.job.SqlJob;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs one job on real worker processes under seeded faults, and checks every record that its sinks
 * show.
 */
@Command(name = "run-faults", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class FaultRunner implements Callable<Integer> {
  private static final int ROUNDS_BETWEEN_LOOKS = 3;
  private static final int FRUITLESS_CHECKPOINTS = 8;

  enum Language {
    SQL,
    JAVA
  }

  @Option(names = "--seed", description = "Fixes the input and the choice of faults.")
  long seed = 1;

  @Option(names = "--faults", description = "Stop after so many faults.")
  int faults = 100;

  @Option(names = "--seconds", description = "Begin no round of faults after so long.")
  long seconds = 86_400;

  @Option(names = "--job", description = "sql or java")
  Language language = Language.SQL;

  @Option(names = "--source", description = "file or kafka")
  Place.Kind source = Place.Kind.FILE;

  @Option(
      names = "--sinks",
      split = ",",
      defaultValue = "file",
      description = "Any of file, kafka and jdbc.")
  List<Place.Kind> sinks = new ArrayList<>();

  @Option(names = "--s3", description = "Keep the state in a bucket.")
  boolean inBucket;

  @Option(names = "--parallelism", description = "The highest; each worker has two slots.")
  int parallelism = 4;

  @Option(
      names = "--deadly",
      description = "The percentage of rounds that cost a process or a server.")
  int deadlyPercent = 25;

  @Option(names = "--timed-kills", description = "Kills after which the return of output is timed.")
  int timedKills = 1;

  @Option(
      names = "--without",
      description = "Switch fencing or commits off; the run must then fail.")
  Sabotage sabotage = Sabotage.NONE;

  @Option(names = "--work", required = true, description = "An empty folder for data and logs.")
  Path folder = Path.of("");

  private final Tally tally = new Tally();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new FaultRunner())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    folder = Files.createDirectories(folder.toAbsolutePath());
    try (Surroundings surroundings = new Surroundings(folder)) {
      run(surroundings);
      return 0;
    } catch (Violation violation) {
      System.out.println("FAILED with seed " + seed + ". " + violation.getMessage());
      return 1;
    } finally {
      System.out.println(tally.summary());
    }
  }

  private void run(Surroundings surroundings) throws Exception {
    Surroundings.State state = surroundings.state(inBucket);
    Surroundings.Input input = surroundings.input(source);
    List<Surroundings.Output> outputs = new ArrayList<>();
    for (Place.Kind sink : sinks) {
      outputs.add(surroundings.output(sink));
    }
    Storage storage = state.open();
    List<String> arguments =
        arguments(state, input.place(), outputs.stream().map(Surroundings.Output::place).toList());
    try (Fleet fleet = new LocalFleet(folder, sabotage, arguments, tally::fault);
        Feeder feeder = new Feeder(seed, input.writer())) {
      for (int index = 0; index < fleet.workers(parallelism); index++) {
        fleet.replace("a", index);
        fleet.replace("b", index);
      }
      Pilot pilot = new Pilot(fleet, storage, new Fleet.Goal("a", 1, true));
      Nemesis nemesis =
          new Nemesis(
              new Random(seed),
              fleet,
              pilot,
              tally,
              storage,
              feeder,
              surroundings.restarts(),
              new Nemesis.Shape(parallelism, deadlyPercent));
      pilot.settle();
      long began = System.nanoTime();
      nemesis.overtake();
      for (int round = 0;
          tally.faults() < faults && System.nanoTime() - began < TimeUnit.SECONDS.toNanos(seconds);
          round++) {
        if (round % ROUNDS_BETWEEN_LOOKS == 0) {
          look(outputs);
        }
        nemesis.round();
      }
      System.out.println("Worker 0 has " + fleet.member(pilot.goal().revision(), 0).footprint());
      for (int kill = 0; kill < timedKills; kill++) {
        nemesis.killAndTime();
      }
      Set<String> answer = Checker.answer(feeder.finish());
      drain(pilot, outputs, answer);
      requireNoLitter(pilot, storage, surroundings);
      System.out.println(
          "PASSED: each sink shows exactly the " + answer.size() + " right records.");
    }
  }

  private static void look(List<Surroundings.Output> outputs) throws Exception {
    for (Surroundings.Output output : outputs) {
      output.checker().look(output.reader().call());
    }
  }

  /**
   * Waits for the rest while output grows, and then one more claim, in which nothing may come
   * again.
   */
  private static void drain(Pilot pilot, List<Surroundings.Output> outputs, Set<String> answer)
      throws Exception {
    int fruitless = 0;
    while (fruitless < FRUITLESS_CHECKPOINTS
        && !outputs.stream().allMatch(output -> output.checker().hasAll(answer))) {
      int before = outputs.get(0).checker().count();
      pilot.settle();
      look(outputs);
      fruitless = outputs.get(0).checker().count() > before ? 0 : fruitless + 1;
      outputs.forEach(output -> output.checker().requireNothingBut(answer));
    }
    Fleet.Goal last = pilot.goal();
    Fleet.Goal rest = new Fleet.Goal(last.revision(), 0, false);
    for (Fleet.Goal goal : List.of(rest, last, rest)) {
      pilot.aim(goal);
      pilot.settle();
    }
    look(outputs);
    for (Surroundings.Output output : outputs) {
      output.checker().requireNothingBut(answer);
      output.checker().requireAll(answer);
    }
  }

  /** Also reads every retained snapshot whole. */
  private static void requireNoLitter(Pilot pilot, Storage storage, Surroundings surroundings)
      throws IOException {
    SnapshotStore snapshots = new SnapshotStore(storage);
    Set<String> litter = new TreeSet<>(surroundings.hiddenOutput());
    for (String kind : List.of("snapshots", "state", "output", "scratch")) {
      storage.list(kind).forEach(name -> litter.add(kind + "/" + name));
    }
    for (SnapshotInfo retained : pilot.job().snapshots()) {
      var manifest = snapshots.read(retained.path());
      snapshots.verify(manifest.states());
      litter.remove(retained.path());
      manifest
          .states()
          .forEach(state -> state.allFiles().forEach(file -> litter.remove(file.path())));
    }
    if (!litter.isEmpty()) {
      throw new Violation("The records are right, but these files were left behind: " + litter);
    }
  }

  private List<String> arguments(Surroundings.State state, Place input, List<Place> outputs)
      throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--storage=" + FaultyStorage.PREFIX + state.location(),
                "--slots=" + LocalFleet.SLOTS,
                "-Dexecution.checkpointing.interval=400ms",
                // So little that the state spills, and its files are merged.
                "-Dtaskmanager.memory.managed.size=1mb"));
    state.options().forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    if (language == Language.SQL) {
      arguments.add(
          "--program="
              + Files.writeString(folder.resolve("job.sql"), SqlJob.script(input, outputs)));
    } else {
      arguments.add(
          "--program=" + LocalFleet.jar(folder.resolve("job.jar"), "Main-Class", JavaJob.class));
      arguments.addAll(List.of("--", input.argument()));
      outputs.forEach(output -> arguments.add(output.argument()));
    }
    return arguments;
  }
}
