package dev.millrace.sql.rank;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.state.Key;
import java.util.Arrays;

/** Numbers the entries of one scan over all partitions, starting again with each partition. */
final class PartitionRanks {
  private final ByteWriter partition = new ByteWriter();
  private long passed;

  /** The first rank of an entry that takes so many. */
  long next(Key key, long copies) {
    int end = key.offset() + key.length();
    if (!Arrays.equals(partition.array(), 0, partition.size(), key.array(), key.offset(), end)) {
      partition.reset().write(key.array(), key.offset(), key.length());
      passed = 0;
    }
    passed += copies;
    return passed - copies + 1;
  }
}
