package dev.millrace.runtime.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Changes to folders that survive a power cut. */
public final class Durable {
  private Durable() {}

  /** Makes the names in a folder durable. */
  public static void syncFolder(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  /** Creates a folder with its parents, and syncs each one that gained a name. */
  public static void createDirectories(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createDirectories(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }
}
