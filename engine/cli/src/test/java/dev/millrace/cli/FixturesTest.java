package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.checkpoint.Savepoints;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.control.SavepointRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.JobLog;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every build restores what earlier builds stored. A failure here means that a format changed. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "The fixtures' paths begin with /proc/self/cwd")
class FixturesTest {
  static Stream<Arguments> fixtures() throws Exception {
    try (Stream<Path> folders =
        Files.list(Path.of(FixturesTest.class.getResource("/fixtures").toURI()))) {
      return folders.filter(Files::isDirectory).toList().stream()
          .flatMap(
              folder ->
                  Arrays.stream(Fixture.values())
                      .map(fixture -> Arguments.of(folder.getFileName().toString(), fixture)));
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void aCrashedJobPublishesWhatItStagedAndGoesOn(String format, Fixture fixture)
      throws IOException {
    fixture.unpack(format);
    assertThat(Locations.snapshot(Fixture.STATE.toString(), Map.of()).readUnpublished().pending())
        .isNotEmpty();
    assertThat(
            fixture.finish(
                Files.readAllLines(Fixture.BEFORE_CRASH),
                "--state-dir=" + Fixture.STATE,
                "--parallelism=3"))
        .isEqualTo(Files.readAllLines(Fixture.EXPECTED));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void aSavepointNeedsNothingBesideIt(String format, Fixture fixture) throws IOException {
    fixture.unpack(format);
    Path copy = Fixture.FOLDER.resolve("copy");
    Files.move(Fixture.STATE.resolve(Savepoints.path(Fixture.SAVEPOINT)), copy);
    Fixture.clear(Fixture.STATE);
    Fixture.clear(Fixture.OUT);
    assertThat(
            fixture.finish(
                Files.readAllLines(Fixture.BEFORE_SAVEPOINT),
                "--from=" + copy,
                "-Dpipeline.max-parallelism=16"))
        .isEqualTo(Files.readAllLines(Fixture.EXPECTED));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void everyEntryIsReadableWithoutTheProgram(String format, Fixture fixture) throws IOException {
    fixture.unpack(format);
    Invocation entries = Invocation.completed("state", Fixture.STATE, "--entries");
    assertThat(entries.status()).as(entries.err()).isZero();
    List<String> lines =
        entries.out().replaceAll("\"keyGroup\":\\d+,", "").replace("\"", "").lines().toList();
    assertThat(lines)
        .filteredOn(line -> !line.contains("split:"))
        .noneMatch(line -> line.contains("base64"));
    String entriesOfFixture =
        switch (fixture) {
          case SQL -> SQL_ENTRIES;
          case JAVA -> JAVA_ENTRIES;
          case WIDER_JAVA -> JAVA_ENTRIES + WIDER_ENTRIES;
        };
    if (fixture != Fixture.SQL) {
      entriesOfFixture += format.equals("format-1") ? WINDOW_TIMER : "table:union/$swept,";
    }
    for (String wanted : entriesOfFixture.lines().toList()) {
      assertThat(lines.stream().anyMatch(line -> line.contains(wanted))).as(wanted).isTrue();
    }
  }

  @Test
  void aJoinsPacksAreShownAsRows() throws IOException {
    Fixture.SQL.unpack("format-2");
    Invocation entries = Invocation.completed("state", Fixture.STATE, "--entries");
    assertThat(entries.out().replace("\"", "").lines())
        .filteredOn(line -> line.contains("-packs,"))
        .isNotEmpty()
        .allMatch(line -> line.contains("value:{rows:[{row:{"));
  }

  @Test
  void aSavepointThatFailsLeavesNoFilesBehind() throws IOException {
    Fixture.SQL.unpack("format-1");
    Storage storage = new FileStorage(Fixture.STATE);
    SnapshotInfo newest = new JobLog(storage, new SecureRandom()).tail().state().newestSnapshot();
    List<StateFile> files =
        new SnapshotStore(storage)
            .read(newest.path()).states().stream().flatMap(it -> it.files().stream()).toList();
    storage.delete(files.get(files.size() - 1).path());

    assertThatThrownBy(() -> new Savepoints(storage).write(new SavepointRequest("x", 0), newest))
        .hasMessageContaining(files.get(files.size() - 1).path());
    assertThat(Fixture.files(Fixture.STATE.resolve(Savepoints.path("x")))).isEmpty();
  }

  private static final String WINDOW_TIMER =
      "timer:{time:1970-01-01T00:00:39.999Z,window:{start:1970-01-01T00:00:20Z,end:1970-01-01T00:00:40Z}}}";

  private static final String SQL_ENTRIES =
      """
      table:groups,key:{name:bob},value:{rows:13,COUNT(*):13,SUM(events.amount):{count:13,sum:68},AVG(events.price):{count:13,sum:250.25,plus:null},MIN(events.ts):2026-01-01T00:00:01,
      table:slices,key:{name:bob},window:{start:2026-01-01T00:00:30,end:2026-01-01T00:00:40},value:{rows:3,SUM(events.amount):{count:3,sum:21}}}
      table:sessions,key:{name:bob},subkey:{end:2026-01-01T00:00:42},value:{start:2026-01-01T00:00:01,rows:13,COUNT(DISTINCT events.amount):11}}
      table:deadlines,key:{name:bob},timer:{time:2026-01-01T00:00:51Z}}
      subkey:{time:2026-01-01T00:00:37Z,row:{id:37,name:bob,ts:2026-01-01T00:00:37}}}
      key:{},subkey:{row:{bucket:4,total:172}},value:{copies:1}}
      table:waiting,key:{part:6},value:{id:36,
      state:normalize/accounts,table:rows,key:{id:2},value:{id:2,balance:2}}
      split:/proc/self/cwd/target/fixture/long.csv
      """;

  private static final String WIDER_ENTRIES =
      """
      table:keyed/list,key:{number:2,side:LEFT},value:38}
      table:window/$contents,key:all,window:{end:1970-01-01T00:00:50Z},value:39x
      end:1970-01-01T00:00:50Z},number:1},value:5x
      """;

  private static final String JAVA_ENTRIES =
      """
      table:keyed/last,key:{number:2,side:LEFT},value:{number:38,prices:[[b,0.38]],tags:[a],time:1970-01-01T00:00:38Z},written:
      table:keyed/map,key:{number:2,side:LEFT},subkey:{mapKey:n29},value:29}
      table:processing-timers,key:{number:0,side:LEFT},timer:{time:
      table:folds,key:{number:2,side:LEFT},window:{end:1970-01-01T00:00:40Z},value:203}
      table:broadcast/last,subtask:0,value:[[number,39]]}
      """;
}
