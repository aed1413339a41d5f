package dev.millrace.runtime.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * Where a job keeps its log and snapshots: immutable files under relative, slash-separated paths.
 * Safe for several threads and processes. Reading a missing file throws {@link
 * java.nio.file.NoSuchFileException}.
 */
public interface Storage {
  /** Writes the content of a file. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /**
   * Creates a file atomically and durably, unless it exists. After an exception the file may or may
   * not exist, but never in part.
   *
   * @return false if the path was taken
   */
  boolean createIfAbsent(String path, Content content) throws IOException;

  byte[] read(String path) throws IOException;

  /** Opens a file at an offset. */
  InputStream open(String path, long offset) throws IOException;

  /** Opens a file of which no more than so many bytes will be read. The stream may hold more. */
  default InputStream open(String path, long offset, long length) throws IOException {
    return open(path, offset);
  }

  /** The names of the files directly in a folder, in text order; none if it does not exist. */
  List<String> list(String folder) throws IOException;

  /** Deletes a file if it exists. */
  void delete(String path) throws IOException;

  /** Names a path for people. */
  String describe(String path);
}
