package dev.millrace.runtime.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A state file whose chunks can be read. */
abstract class OpenFile {
  final FileIndex index;

  OpenFile(FileIndex index) {
    this.index = index;
  }

  abstract void read(int chunk, int offsetInChunk, byte[] into, int length) throws IOException;

  /**
   * @param again whether it is likely to be asked for again
   */
  byte[] guide(int chunk, boolean again) throws IOException {
    byte[] guide = new byte[index.guideLength(chunk)];
    read(chunk, index.length(chunk) - guide.length, guide, guide.length);
    return guide;
  }

  /** For one pass from front to back. It holds a window of the file, and needs no disk. */
  static final class Streamed extends OpenFile {
    private final Origin origin;
    private final long windowBytes;
    private final List<byte[]> window = new ArrayList<>();
    private int first;

    Streamed(Origin origin, FileIndex index, long windowBytes) {
      super(index);
      this.origin = origin;
      this.windowBytes = windowBytes;
    }

    @Override
    void read(int chunk, int offsetInChunk, byte[] into, int length) throws IOException {
      if (chunk < first || chunk >= first + window.size()) {
        int last = index.chunkAtStartOf(origin.file().endKeyGroup());
        int end = chunk + 1;
        while (end <= last && index.start(end + 1) - index.start(chunk) <= windowBytes) {
          end++;
        }
        window.clear();
        first = chunk;
        origin.readChunks(index, chunk, end, (number, bytes) -> window.add(bytes));
      }
      System.arraycopy(window.get(chunk - first), offsetInChunk, into, 0, length);
    }
  }
}
