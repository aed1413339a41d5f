package dev.millrace.runtime.dataflow;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;

/** Carries the batches of one stream between processes. Safe for several threads. */
public interface BatchCodec {
  void write(Batch batch, ByteWriter out);

  /** The batch may point into the reader's array, which is not used again. */
  Batch read(ByteReader in);
}
