package dev.millrace.cli;

import static dev.millrace.cli.Invocation.completed;
import static dev.millrace.cli.Invocation.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Things that go wrong around a job must lose no row, double none, and leave no litter. */
class MishapTest {
  private static final String WATCHED = ", 'source.monitor-interval' = '10ms'";
  private static final String PRINT = "'connector' = 'print'";

  @TempDir Path folder;
  private Path script;
  private Path state;

  @BeforeEach
  void writeInput() throws IOException {
    script = folder.resolve("job.sql");
    state = folder.resolve("state");
    Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("first"), "1\n");
  }

  @Test
  void rowsThatStandardOutputRefusedAreShownOnResuming() throws IOException {
    for (String mode : new String[] {"", WATCHED}) {
      Path own = state.resolve("job" + mode.length());
      writeJob("in", mode, "shown", PRINT);
      assertThat(withClosedOutput("run", script, "--state-dir", own)).contains("Standard output");
      try (Invocation job = new Invocation("run", script, "--state-dir", own)) {
        until(() -> job.rows().contains("+I[1]"));
        assertThat(job.stop()).isZero();
      }
    }
    assertThat(withClosedOutput("explain", script)).contains("Standard output");
  }

  @Test
  void aFailedJobWithoutStateLeavesNoHiddenFile() throws IOException {
    writeJob("in", "", "copy", files("out"));
    Files.writeString(
        script,
        Files.readString(script)
            + """
            CREATE TABLE blocked (n INT, p INT) PARTITIONED BY (p) WITH (%s);
            INSERT INTO blocked SELECT n, 1 FROM numbers;
            """
                .formatted(files("blocked")));
    // Both sinks share a thread, so the first has staged its file when the second fails.
    Files.createFile(Files.createDirectory(folder.resolve("blocked")).resolve("p=1"));

    Invocation failed = completed("run", script);
    assertThat(failed.status()).as(failed.err()).isEqualTo(1);
    assertThat(folder.resolve("out")).isEmptyDirectory();
  }

  @Test
  void aPublishedSavepointNeedsNeitherItsSinkNorItsFolder() throws IOException {
    writeJob("in", WATCHED, "copy", files("out"));
    Files.writeString(
        script,
        Files.readString(script)
            + "CREATE TABLE shown (n INT) WITH (%s); INSERT INTO shown SELECT * FROM numbers;"
                .formatted(PRINT));
    runUntil("+I[1]", "run", script, "--state-dir", state, "-Dexecution.checkpointing.interval=1h");
    Files.move(folder.resolve("out"), folder.resolve("archive"));

    writeJob("in", WATCHED, "shown", PRINT);
    Files.writeString(folder.resolve("in/second"), "2\n");
    assertThat(runUntil("+I[2]", "run", script, "--from", state).rows()).containsExactly("+I[2]");
  }

  @Test
  void movedInputIsNotSilentlyReadAgain() throws IOException {
    writeJob("in", WATCHED, "shown", PRINT);
    runUntil("+I[1]", "run", script, "--state-dir", state);
    Files.move(folder.resolve("in"), folder.resolve("in2"));
    writeJob("in2", WATCHED, "shown", PRINT);

    Invocation refused = completed("run", script, "--state-dir", state);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("source/numbers", "read all of " + folder.resolve("in2"));
    runUntil("+I[1]", "run", script, "--state-dir", state, "--discard-state", "source/numbers");
  }

  @Test
  void aCopyOfAJobResumesThoughTheOriginalHasMovedOn() throws IOException {
    writeJob("in", WATCHED, "shown", PRINT);
    Object[] original = {"run", script, "--state-dir", state};
    Object[] copy = {"run", script, "--state-dir", folder.resolve("copy"), "--from", state};
    runUntil("+I[1]", original);
    Files.writeString(folder.resolve("in/second"), "2\n");
    runUntil("+I[2]", copy);
    Files.writeString(folder.resolve("in/third"), "3\n");
    runUntil("+I[3]", original);
    Files.writeString(folder.resolve("in/ultimate"), "4\n");
    assertThat(runUntil("+I[4]", copy).rows()).containsExactly("+I[3]", "+I[4]");
  }

  @Test
  void foldersThatCannotServeAreExplained() throws IOException {
    writeJob("in", "", "shown", PRINT);
    assertThat(completed("run", script, "--state-dir", script.resolve("state")).err())
        .contains("a file is in the way of " + script);
    assertThat(completed("run", script, "--state-dir", "").status()).isEqualTo(2);
    assertThat(completed("check", script, "-Dexecution.checkpointing.dir=hdfs://a/b").err())
        .contains("cannot be kept in 'hdfs:'");
    writeJob("in", "", "copy", files("job.sql/out"));
    // JDKs report a file in the way with different exceptions, and so in different words.
    assertThat(completed("run", script).err())
        .contains(script.toString(), "choose another")
        .doesNotContain("storage");
  }

  private static Invocation runUntil(String row, Object... arguments) {
    try (Invocation job = new Invocation(arguments)) {
      until(() -> job.rows().contains(row) || job.err().contains("Error"));
      assertThat(job.stop()).as(job.err()).isZero();
      return job;
    }
  }

  /** Expects a failure, and returns standard error. */
  private static String withClosedOutput(Object... arguments) {
    PrintStream closed = new PrintStream(OutputStream.nullOutputStream());
    closed.close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(closed, new PrintStream(err, true, UTF_8));
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(Main.execute(terminal, new Shutdown(), words)).isEqualTo(1);
    return err.toString(UTF_8);
  }

  private String files(String name) {
    return "'connector' = 'filesystem', 'format' = 'csv', 'path' = '" + folder.resolve(name) + "'";
  }

  private void writeJob(String input, String mode, String sink, String options) throws IOException {
    Files.writeString(
        script,
        """
        CREATE TABLE numbers (n INT) WITH (%s);
        CREATE TABLE %s (n INT) WITH (%s);
        INSERT INTO %2$s SELECT * FROM numbers;
        """
            .formatted(files(input) + mode, sink, options));
  }
}
