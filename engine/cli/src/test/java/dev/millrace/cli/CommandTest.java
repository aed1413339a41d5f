package dev.millrace.cli;

import static dev.millrace.cli.Invocation.completed;
import static dev.millrace.cli.Invocation.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
  private static final String COUNT = "SELECT word, COUNT(*) FROM words GROUP BY word";

  @TempDir Path folder;
  private Path script;
  private Path state;
  private int files;

  @BeforeEach
  void writeJob() throws IOException {
    script = folder.resolve("job.sql");
    state = folder.resolve("state");
    Files.createDirectory(folder.resolve("in"));
    Files.writeString(script, sql(COUNT));
  }

  @Test
  void aStoppedJobResumesAtAnotherParallelism() throws IOException {
    count("+I[a, 1]", "--state-dir", state);
    count("+U[a, 2]", "--state-dir", state, "--parallelism", 3);
    Invocation listing = completed("state", state);
    assertThat(listing.status()).isZero();
    assertThat(listing.out()).contains("savepoint", "parallelism 3", "intact");
  }

  @Test
  void aSnapshotInFromActsOnceForEachStateFolder() throws IOException {
    count("+I[a, 1]", "--state-dir", state);
    Path savepoint = only("snapshots");
    Path other = folder.resolve("other");
    count("+U[a, 2]", "--state-dir", other, "--from", savepoint);
    Invocation again = count("+U[a, 3]", "--state-dir", other, "--from", savepoint);
    assertThat(again.rows()).containsExactly("-U[a, 2]", "+U[a, 3]");
    assertThat(count("+U[a, 4]", "--from", savepoint).rows()).startsWith("-U[a, 1]");
  }

  @Test
  void lostStateMustBeNamed() throws IOException {
    count("+I[a, 1]", "--state-dir", state);
    Files.writeString(script, sql("SELECT UPPER(word), COUNT(*) FROM words GROUP BY UPPER(word)"));
    Invocation check = completed("check", script, "--against", state);
    assertThat(check.status()).isEqualTo(2);
    assertThat(check.out()).contains("kept  ", "lost  ");
    String id = check.out().replaceFirst("(?s).*lost  (\\S+) .*", "$1");

    Invocation refused = completed("run", script, "--state-dir", state);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains(id, "--discard-state");
    count("+I[A, 1]", "--state-dir", state, "--discard-state", id);
    count("+U[A, 2]", "--state-dir", state, "--discard-state", id);
  }

  @ParameterizedTest
  @CsvSource({"snapshots,flip", "snapshots,delete", "state,flip", "state,cut", "state,delete"})
  void damagedStateIsNamedAndNeverAnEmptyStart(String place, String damage) throws IOException {
    count("+I[a, 1]", "--state-dir", state);
    Path file = only(place);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, damage.equals("cut") ? new byte[3] : bytes);
    if (damage.equals("delete")) {
      Files.delete(file);
    }
    for (Invocation failed :
        List.of(completed("run", script, "--state-dir", state), completed("state", state))) {
      assertThat(failed.status()).isEqualTo(1);
      assertThat(failed.err()).contains(file.toString(), "damaged").doesNotContain("\tat ");
    }
  }

  @Test
  void aMissingLogIsNotAnEmptyStart() throws IOException {
    count("+I[a, 1]", "--state-dir", state);
    Files.move(state.resolve("log"), folder.resolve("log"));
    Invocation failed = completed("run", script, "--state-dir", state);
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("log is missing");
  }

  @Test
  void aFinishedJobStaysFinished() throws IOException {
    addWord();
    Files.writeString(script, sql(COUNT).replace(", 'source.monitor-interval' = '10ms'", ""));
    assertThat(completed("run", script, "--state-dir", state).rows()).containsExactly("+I[a, 1]");
    Invocation again = completed("run", script, "--state-dir", state);
    assertThat(again.status()).isZero();
    assertThat(again.out()).isEmpty();
    assertThat(again.err()).contains("has finished");
  }

  @Test
  void aWatchedManifestFollowsGoodEditsAndOutlivesBadOnes() throws IOException {
    Path manifest = folder.resolve("job.yaml");
    Files.writeString(manifest, manifest(1, COUNT));
    try (Invocation job = new Invocation("run", manifest)) {
      addWord();
      until(() -> job.rows().contains("+I[a, 1]"));
      Files.writeString(manifest, manifest(2, COUNT.replace("word,", "wort,")));
      until(() -> job.err().contains("The edit is refused"));
      assertThat(job.err()).contains("job.yaml:9:", "wort");
      Files.writeString(manifest, manifest(2, "SELECT word, 0 FROM words"));
      until(() -> job.err().contains("would lose state"));
      Files.writeString(manifest, manifest(3, COUNT));
      until(() -> job.err().contains("Running at parallelism 3 from a savepoint"));
      addWord();
      until(() -> job.rows().size() == 3);
      assertThat(job.stop()).isZero();
      assertThat(job.rows()).containsExactly("+I[a, 1]", "-U[a, 1]", "+U[a, 2]");
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "job.sql", "job.yaml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "parallelism: 1|paralelism: 1|job.yaml:5: .*'paralelism'.*Did you mean 'parallelism'",
        "parallelism: 1|parallelism: two|job.yaml:5: spec.parallelism is 'two'. Give a whole number",
        "parallelism: 1|parallelism: 721|above the job's 720 key groups",
        "parallelism: 1|parallelism: [|job.yaml:\\d+: this is not valid YAML",
        "parallelism: 1|checkpoints: 5s|job.yaml:5: spec.checkpoints must hold fields",
        "parallelism: 1|config: {table: {exec: 1}}|job.yaml:5: spec.config must hold options",
        "parallelism: 1|env: {A: b}|job.yaml:5: spec.env must hold a list",
        "kind: StreamingJob|kind: Job|holds 0 resources",
        "'format' = 'csv'|'fromat' = 'csv'|job.yaml:7:.*format"
      },
      quoteCharacter = '"')
  void aBadManifestIsRefusedByLine(String good, String bad, String message) throws IOException {
    Path manifest = folder.resolve("job.yaml");
    Files.writeString(manifest, manifest(1, COUNT).replace(good, bad));
    Invocation refused = completed("run", manifest);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).containsPattern(message).doesNotContain("\tat ");
  }

  @Test
  void aManifestAsWindowsSavesItIsTheSameJob() throws IOException {
    Path manifest = folder.resolve("job.yaml");
    String text = "\uFEFF---\nkind: Namespace\n---\n" + manifest(1, COUNT);
    Files.writeString(manifest, text.replace("\n", "\r\n"));
    assertThat(completed("explain", manifest).out())
        .contains("state ")
        .isEqualTo(completed("explain", script).out());
  }

  @Test
  void missingFilesAndUnknownOptionsAreRefused() {
    for (Invocation refused :
        List.of(
            completed("run", folder.resolve("absent.sql")),
            completed("run", script, "--from", folder.resolve("absent")),
            completed("run", script, "--absent"),
            completed("run", script, "-Dabsent=1"),
            completed("state", folder.resolve("absent")))) {
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("absent").doesNotContain("\tat ");
    }
  }

  @Test
  void aMalformedRowFailsTheJobByFileAndLine() throws IOException {
    Files.writeString(folder.resolve("in/bad.csv"), "a\nb,c\n");
    Invocation failed = completed("run", script);
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).containsPattern("bad.csv\\D+2\\b").doesNotContain("\tat ");
  }

  /** Adds one more word, and runs the job until it has printed that row. */
  private Invocation count(String row, Object... options) throws IOException {
    addWord();
    Object[] arguments = Stream.concat(Stream.of("run", script), Stream.of(options)).toArray();
    try (Invocation job = new Invocation(arguments)) {
      until(() -> job.rows().contains(row) || job.err().contains("Error"));
      assertThat(job.stop()).as(job.err()).isZero();
      return job;
    }
  }

  private void addWord() throws IOException {
    Files.move(Files.writeString(folder.resolve("new"), "a\n"), folder.resolve("in/" + files++));
  }

  private Path only(String place) {
    String[] names = state.resolve(place).toFile().list();
    assertThat(names).hasSize(1);
    return state.resolve(place).resolve(names[0]);
  }

  private String sql(String query) {
    return """
        CREATE TABLE words (word STRING) WITH ('connector' = 'filesystem', 'format' = 'csv', \
        'path' = '%s', 'source.monitor-interval' = '10ms');
        CREATE TABLE counts (word STRING, n BIGINT) WITH ('connector' = 'print');
        INSERT INTO counts %s;
        """
        .formatted(folder.resolve("in"), query);
  }

  private String manifest(int parallelism, String query) {
    return """
        apiVersion: millrace.dev/v1alpha1
        kind: StreamingJob
        metadata: {name: words}
        spec:
          parallelism: %d
          sql: |
        """
            .formatted(parallelism)
        + sql(query).indent(4);
  }
}
