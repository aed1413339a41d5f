package dev.millrace.cli;

import dev.millrace.api.MillraceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The jars of a run in one process. Remote ones are fetched into temporary files. */
final class LocalJars {
  private static final Queue<File> DOWNLOADS = new ConcurrentLinkedQueue<>();

  private LocalJars() {}

  static List<Path> files(JobDefinition job) {
    return job.allJars().stream()
        .map(written -> new JarLocation(written, job))
        .map(jar -> jar.isLocal() ? jar.file() : download(jar))
        .toList();
  }

  /** A stop on a signal halts the JVM, which skips {@link File#deleteOnExit}. */
  static void deleteDownloads() {
    DOWNLOADS.removeIf(File::delete);
  }

  private static Path download(JarLocation jar) {
    try {
      Path file = Files.createTempFile("millrace-", ".jar");
      file.toFile().deleteOnExit();
      DOWNLOADS.add(file.toFile());
      jar.copyTo(file);
      return file;
    } catch (IOException e) {
      throw new MillraceException("There is no temporary file for " + jar + ": " + e, e);
    }
  }
}
