package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.JobSettings;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The file that a command works on, with the options laid over it. */
final class JobFile {
  static final long MAX_BYTES = 16 << 20;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A .sql script, a .jar or a StreamingJob manifest.")
  private Path path = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "ARGS",
      description = "For a jar's main method, after --.")
  private List<String> arguments = new ArrayList<>();

  @Option(
      names = "--main-class",
      paramLabel = "CLASS",
      description = "Default: the one that the jar names.")
  private @Nullable String mainClass;

  @Option(
      names = {"-p", "--parallelism"},
      paramLabel = "N",
      description = "How many subtasks run each operator. Default: 1.")
  private @Nullable String parallelism;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "An option, as in SET.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--jar",
      paramLabel = "JAR",
      description = "A jar with functions, drivers or connectors: a path, or an https or s3 URI.")
  private List<String> jars = new ArrayList<>();

  Path path() {
    return path;
  }

  boolean isManifest() {
    String name = path.toString().toLowerCase(Locale.ROOT);
    return name.endsWith(".yaml") || name.endsWith(".yml") || name.endsWith(".json");
  }

  private boolean isJar() {
    return path.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  /** Empty for a jar. */
  String text() {
    return isJar() ? "" : readText(path);
  }

  private Map<String, String> given() {
    Map<String, String> given = new LinkedHashMap<>(options);
    if (parallelism != null) {
      given.put(JobSettings.PARALLELISM, parallelism);
    }
    return given;
  }

  void set(String key, String value) {
    options.put(key, value);
  }

  JobDefinition parse(String text, Terminal terminal) {
    return parse(text, terminal, ManifestReader::read);
  }

  JobDefinition parse(
      String text, Terminal terminal, Function<ManifestReader, JobDefinition> reading) {
    if (!isJar() && (mainClass != null || !arguments.isEmpty())) {
      throw new RefusedException(
          path + " is no jar, so it takes neither --main-class nor arguments. Give one file.");
    }
    JobDefinition written =
        isManifest()
            ? reading.apply(new ManifestReader(path.toString(), text))
            : new JobDefinition(
                path.toString(),
                text,
                isJar() ? new JobDefinition.Java(path.toString(), mainClass, arguments) : null,
                List.of(),
                Map.of(),
                Map.of());
    Map<String, String> merged = new LinkedHashMap<>(written.options());
    given()
        .forEach(
            (key, value) -> {
              String replaced = merged.put(key, value);
              if (replaced != null && !replaced.equals(value)) {
                terminal.tell("Notice: The command line's '" + key + "' wins over the manifest's.");
              }
            });
    return new JobDefinition(
        written.fileName(),
        written.sql(),
        written.java(),
        Stream.concat(written.jars().stream(), jars.stream()).toList(),
        merged,
        written.variables());
  }

  static String readText(Path file) {

    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new RefusedException(file + " is larger than 16 MiB. Is it the right file?");
      }
      return Files.readString(file);
    } catch (NoSuchFileException e) {
      throw new RefusedException(file + " does not exist. Check the path.", e);
    } catch (CharacterCodingException e) {
      throw new RefusedException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw new RefusedException(file + " cannot be read (" + e.getMessage() + ").", e);
    }
  }
}
