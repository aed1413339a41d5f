package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words for what the operating system refused. */
final class FileErrors {
  private FileErrors() {}

  /** {@code action} goes on from "Cannot". */
  static MillraceException cannot(String action, Path path, IOException cause) {
    String reason;
    if (cause instanceof AccessDeniedException) {
      reason = "permission denied. Give the job's user access to it";
    } else if (cause instanceof NoSuchFileException) {
      reason = "it has vanished. Leave files in place while the job uses them";
    } else if (cause instanceof FileAlreadyExistsException) {
      reason = "a file is in the way. Move it, or choose another 'path'";
    } else if (cause instanceof FileSystemException refused) {
      reason = refused.getReason();
    } else {
      reason = cause.getMessage();
    }
    return new MillraceException(
        "Cannot %s %s: %s.".formatted(action, path, reason == null ? cause : reason), cause);
  }
}
