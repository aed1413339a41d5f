package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExtensionsTest {
  private static final Path EXAMPLE = Path.of("../../examples/extensions");

  @TempDir Path folder;

  @Test
  void theExampleAddsAConnectorAndAFormat() throws IOException {
    Map<String, String> files = new HashMap<>();
    for (String kind : List.of("java", "resources")) {
      Path root = EXAMPLE.resolve("src/main").resolve(kind);
      try (Stream<Path> all = Files.walk(root)) {
        for (Path file : all.filter(Files::isRegularFile).toList()) {
          files.put(root.relativize(file).toString(), Files.readString(file));
        }
      }
    }
    Path jar = TestJars.build(folder, files);
    Path out = folder.resolve("out");
    String script =
        Files.readString(EXAMPLE.resolve("weekends.sql")).replace("'weekends'", "'" + out + "'");
    Path job = Files.writeString(folder.resolve("job.sql"), script);

    assertThat(Invocation.completed("run", job).err()).contains("unknown connector 'calendar'");
    Invocation write = Invocation.completed("run", job, "--jar", jar);
    assertThat(write.status()).as(write.err()).isZero();
    assertThat(TestJars.published(out))
        .containsExactly(
            "day=2024-02-24;name=Saturday",
            "day=2024-02-25;name=Sunday",
            "day=2024-03-02;name=Saturday");

    Files.writeString(out.resolve("z"), "oops\n");
    Files.writeString(
        job,
        script.substring(0, script.indexOf("INSERT"))
            + """
            CREATE TABLE shown (cause STRING) WITH ('connector' = 'print');
            INSERT INTO shown SELECT name FROM weekends /*+ OPTIONS('dead-letter.table' = 'shown') */;
            """);
    Invocation read = Invocation.completed("run", job, "--jar", jar);
    assertThat(read.rows())
        .as(read.err())
        .containsExactlyInAnyOrder(
            "+I[Saturday]", "+I[Sunday]", "+I[Saturday]", "+I['oops' has no '='.]");
  }
}
