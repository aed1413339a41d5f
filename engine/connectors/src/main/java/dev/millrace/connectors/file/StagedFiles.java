package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.storage.Durable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The files that one subtask has written since the last barrier, with one open at a time. */
final class StagedFiles {
  private static final int FILE_BUFFER_BYTES = 128 << 10;
  private static final int TOTAL_BUFFER_BYTES = 4 << 20;

  private final Path root;
  private final long rollingSize;
  private final SinkContext context;
  private final Map<Object, StagedFile> current = new HashMap<>();
  private final List<StagedFile> sinceBarrier = new ArrayList<>();
  private long bufferCapacity;
  private long counter;

  StagedFiles(Path root, long rollingSize, SinkContext context) {
    this.root = root;
    this.rollingSize = rollingSize;
    this.context = context;
    try {
      Durable.createDirectories(root);
    } catch (IOException e) {
      throw FileErrors.cannot("create the folder", root, e);
    }
  }

  boolean isFull(StagedFile file) {
    return file.size() >= rollingSize;
  }

  /** The file for the next record of a bucket. The folder is asked for only if a new one begins. */
  StagedFile fileFor(Object bucket, Supplier<String> folder) {
    StagedFile file = current.get(bucket);
    if (file == null || isFull(file)) {
      file = new StagedFile(nextPath(folder.get()));
      sinceBarrier.add(file);
      current.put(bucket, file);
    }
    return file;
  }

  /** Bounds memory after a record has gone into a buffer that had that capacity before. */
  void wrote(StagedFile file, int earlierCapacity) {
    bufferCapacity += file.buffer().array().length - earlierCapacity;
    if (file.buffer().size() >= FILE_BUFFER_BYTES) {
      file.flush();
    }
    if (bufferCapacity >= TOTAL_BUFFER_BYTES) {
      sinceBarrier.forEach(StagedFile::release);
      bufferCapacity = 0;
    }
  }

  List<byte[]> stage() {
    if (sinceBarrier.isEmpty()) {
      return List.of();
    }
    sinceBarrier.forEach(StagedFile::sync);
    FilePiece piece =
        new FilePiece(root, sinceBarrier.stream().map(StagedFile::published).toList());
    piece.syncFolders();
    sinceBarrier.clear();
    current.clear();
    bufferCapacity = 0;
    return List.of(piece.encode());
  }

  void discard() throws IOException {
    for (StagedFile file : sinceBarrier) {
      file.delete();
    }
    sinceBarrier.clear();
  }

  private Path nextPath(String folder) {
    try {
      return root.resolve(folder).resolve(PartNames.published(context, counter++));
    } catch (InvalidPathException e) {
      throw new MillraceException(
          "Cannot name the folder %s in this locale. Set LC_ALL=C.UTF-8.".formatted(folder), e);
    }
  }
}
