package dev.millrace.connectors.format;

import dev.millrace.runtime.bytes.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * The one array that a batch's strings lie in. It is the input buffer itself until some string must
 * be rewritten; from then on it is a copy of that buffer with such strings behind it.
 */
public final class StringSpace {
  private byte[] input = new byte[0];
  private @Nullable ByteWriter extended;

  void pointInto(byte[] data) {
    if (data != input) {
      input = data;
      extended = null;
    }
  }

  byte[] array() {
    return extended == null ? input : extended.array();
  }

  /** Takes strings that are not in the input as they stand. */
  public ByteWriter appender() {
    if (extended == null) {
      extended = new ByteWriter(input.length + input.length / 2);
      extended.write(input);
    }
    return extended;
  }
}
