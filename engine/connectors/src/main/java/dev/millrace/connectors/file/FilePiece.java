package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.storage.Durable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * The files that one subtask staged for one barrier. It names its own folder, so that it is still
 * published after an edit of the table's path.
 *
 * @param files the names to publish them under
 */
record FilePiece(Path root, List<Path> files) {
  static FilePiece decode(byte[] bytes) {
    ByteReader in = ByteReader.of(bytes);
    Path root = Path.of(new String(in.readSized(), UTF_8));
    List<Path> files = new ArrayList<>();
    while (in.remaining() > 0) {
      files.add(root.resolve(new String(in.readSized(), UTF_8)));
    }
    return new FilePiece(root, files);
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter();
    write(root, out);
    files.forEach(file -> write(root.relativize(file), out));
    return out.toArray();
  }

  private static void write(Path path, ByteWriter out) {
    byte[] bytes = path.toString().getBytes(UTF_8);
    out.writeSized(bytes, 0, bytes.length);
  }

  /** Only publishing removes a staged file that a checkpoint covers, so a missing one is done. */
  void publish() {
    if (!Files.isDirectory(root)) {
      throw new MillraceException(
          ("Cannot tell whether %s was published, since the folder %s is gone. All workers must see"
                  + " the same folder. If it was removed on purpose, create it again.")
              .formatted(files.get(0), root));
    }
    for (Path file : files) {
      try {
        Files.move(PartNames.staged(file), file, StandardCopyOption.ATOMIC_MOVE);
      } catch (NoSuchFileException e) {
        // An earlier call has published it.

      } catch (IOException e) {
        throw FileErrors.cannot("publish", file, e);
      }
    }
    syncFolders();
  }

  void syncFolders() {
    for (Path folder : files.stream().map(Path::getParent).distinct().toList()) {
      try {
        Durable.syncFolder(folder);
      } catch (NoSuchFileException e) {
        // A reader has taken the folder away.

      } catch (IOException e) {
        throw FileErrors.cannot("sync", folder, e);
      }
    }
  }
}
