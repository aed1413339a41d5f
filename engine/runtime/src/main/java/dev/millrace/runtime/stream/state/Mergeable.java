package dev.millrace.runtime.stream.state;

import dev.millrace.runtime.bytes.Bytes;

/** Window state that follows its windows when they merge. */
public interface Mergeable {
  /** Moves what the current key holds in another namespace into the current one. */
  void absorb(Bytes namespace) throws Exception;

  boolean isEmpty();
}
