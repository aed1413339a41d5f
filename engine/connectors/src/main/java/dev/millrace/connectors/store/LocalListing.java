package dev.millrace.connectors.store;

import dev.millrace.api.MillraceException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Set;

/** One walk through a folder on a disk. Links are followed, but not round in a circle. */
final class LocalListing {
  private final FileStore.Visitor visitor;
  private final Set<Path> ancestors = new HashSet<>();

  LocalListing(FileStore.Visitor visitor) {
    this.visitor = visitor;
  }

  /** Returns false if nothing is there, since files may come and go during a listing. */
  boolean visit(Path path) {
    if (visitor.skips(path.toString())) {
      return true;
    }
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        visitFolder(path);
      } else if (attributes.isRegularFile()) {
        requireSpellable(path);
        visitor.found(
            new FileStore.Entry(
                path.toString(), attributes.size(), attributes.lastModifiedTime().toMillis()));
      } else if (ancestors.isEmpty()) {
        throw new MillraceException(
            "Cannot read %s, which is a pipe or a device. Save its data in a file."
                .formatted(path));
      }
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw FileErrors.cannot("list", path, e);
    }
  }

  private void visitFolder(Path folder) throws IOException {
    Path real = folder.toRealPath();
    if (ancestors.add(real)) {
      try (DirectoryStream<Path> entries =
          Files.newDirectoryStream(folder, it -> visitor.sees(it.getFileName().toString()))) {
        entries.forEach(this::visit);
      } finally {
        ancestors.remove(real);
      }
    }
  }

  /** A split names its file by text, which must lead back to the same bytes. */
  private static void requireSpellable(Path file) {
    try {
      if (Path.of(file.toString()).equals(file)) {
        return;
      }
    } catch (InvalidPathException e) {
      // The same fault as a name that changes.
    }
    throw new MillraceException(
        "Cannot read %s: its name is not text in this locale. Set LC_ALL=C.UTF-8, or rename it."
            .formatted(file));
  }
}
