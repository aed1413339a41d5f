package dev.millrace.connectors.file;

import dev.millrace.runtime.connector.SinkWriter;
import java.io.IOException;
import java.util.List;

/** Writes one subtask's records into a file for each bucket. */
abstract class BucketWriter implements SinkWriter {
  /** For the buffers of all files of lines together. */
  static final long LINE_MEMORY_BYTES = 4 << 20;

  final OpenFiles files;

  BucketWriter(OpenFiles files) {
    this.files = files;
  }

  @Override
  public List<byte[]> stage() {
    return files.stage(false);
  }

  @Override
  public List<byte[]> stageLast() {
    return files.stage(true);
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
