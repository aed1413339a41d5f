package dev.millrace.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.api.connector.file.BasePathBucketAssigner;
import dev.millrace.api.connector.file.DefaultRollingPolicy;
import dev.millrace.api.connector.file.FileSink;
import dev.millrace.api.connector.file.FileSource;
import dev.millrace.api.connector.file.OutputFileConfig;
import dev.millrace.api.connector.file.Path;
import dev.millrace.api.connector.file.SimpleStringEncoder;
import dev.millrace.api.connector.file.TextLineInputFormat;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.util.CloseableIterator;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JavaFilesTest {
  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();
  @TempDir File folder;

  private Path path(String name) {
    return Path.fromLocalFile(new File(folder, name));
  }

  private DataStream<String> lines(Path... paths) {
    return env.fromSource(
        FileSource.forRecordStreamFormat(new TextLineInputFormat(), paths).build(),
        WatermarkStrategy.noWatermarks(),
        "lines");
  }

  @Test
  void aUnionIsWrittenToBucketsAndReadBack() throws Exception {
    env.setParallelism(2);
    env.fromData("a1", "b1")
        .union(env.fromData("aé", "c1"))
        .sinkTo(
            FileSink.forRowFormat(path("my out"), new SimpleStringEncoder<String>())
                .withBucketAssigner((line, context) -> line.substring(0, 1))
                .build());
    env.execute();
    assertThat(lines(path("my out/a"), path("my out/c")).executeAndCollect(9))
        .containsExactlyInAnyOrder("a1", "aé", "c1");
  }

  @Test
  void aTimedRollingPolicyGivesOneNamedFileThroughManyCheckpoints() throws Exception {
    env.enableCheckpointing(10);
    env.fromSequence(1, 300_000)
        .sinkTo(
            FileSink.forRowFormat(path("out"), new SimpleStringEncoder<Long>())
                .withBucketAssigner(new BasePathBucketAssigner<>())
                .withRollingPolicy(
                    DefaultRollingPolicy.builder()
                        .withRolloverInterval(Duration.ofHours(1))
                        .withInactivityInterval(Duration.ofHours(1))
                        .build())
                .withOutputFileConfig(new OutputFileConfig("numbers", ".txt"))
                .build());
    env.execute();

    File[] files = new File(folder, "out").listFiles();
    assertThat(files).singleElement().matches(file -> file.getName().matches("numbers-.*\\.txt"));
    assertThat(Files.readAllLines(files[0].toPath()).stream().mapToLong(Long::parseLong).toArray())
        .isEqualTo(LongStream.rangeClosed(1, 300_000).toArray());
  }

  @Test
  void aBucketCannotLeaveTheFolder() {
    env.fromData("../beside")
        .sinkTo(
            FileSink.forRowFormat(path("out"), new SimpleStringEncoder<String>())
                .withBucketAssigner((line, context) -> line)
                .build());
    assertThatThrownBy(env::execute).hasMessageContaining("outside its folder");
    assertThat(folder.list()).containsExactly("out");
  }

  @Test
  void aMissingPathIsRefused() {
    lines(path("absent")).print();
    assertThatThrownBy(env::execute)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("absent does not exist");
  }

  @Test
  void aWatchedFolderGivesLaterFiles() throws Exception {
    FileSource<String> watched =
        FileSource.forRecordStreamFormat(new TextLineInputFormat(), path(""))
            .monitorContinuously(Duration.ofMillis(10))
            .build();
    try (CloseableIterator<String> lines =
        env.fromSource(watched, WatermarkStrategy.noWatermarks(), "lines").executeAndCollect()) {
      for (String name : List.of("first", "second")) {
        Files.move(
            Files.writeString(folder.toPath().resolve(".new"), name),
            folder.toPath().resolve(name),
            StandardCopyOption.ATOMIC_MOVE);
        assertThat(lines.next()).isEqualTo(name);
      }
    }
  }
}
