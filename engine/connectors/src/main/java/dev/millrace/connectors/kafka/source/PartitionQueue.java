package dev.millrace.connectors.kafka.source;

import dev.millrace.runtime.connector.SplitReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The records of one partition on their way from the fetching thread to the subtask's. */
final class PartitionQueue {
  /** What a record costs in memory beyond its key and value. */
  private static final int OVERHEAD_BYTES = 200;

  private static final int BATCH_BYTES = 1 << 20;
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The offset after a run can be beyond its last record, since transactions leave gaps. */
  private record Run(List<ConsumerRecord<byte[], byte[]>> records, long next, long bytes) {}

  private record End(long offset, long seenAt) {}

  final TopicPartition partition;
  final long stop;
  private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private volatile @Nullable End end;
  private volatile long fetched;

  // Only the subtask's thread uses these.
  private long next;
  private int taken;

  PartitionQueue(PartitionSplit split) {
    this.partition = split.partition();
    this.stop = split.stop();
    this.next = split.next();
    this.fetched = split.next();
  }

  /** The offset to fetch next. */
  long fetched() {
    return fetched;
  }

  boolean wantsMore() {
    return fetched < stop;
  }

  long bytes() {
    return bytes.get();
  }

  void add(List<ConsumerRecord<byte[], byte[]>> records, long after) {
    long size = 0;
    int from = 0;
    int count = 0;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (record.offset() >= stop) {
        break;
      }
      if (size >= BATCH_BYTES) {
        add(new Run(records.subList(from, count), record.offset(), size));
        from = count;
        size = 0;
      }
      size += weight(record);
      count++;
    }
    add(new Run(records.subList(from, count), Math.min(after, stop), size + OVERHEAD_BYTES));
  }

  private void add(Run run) {
    fetched = run.next;
    bytes.addAndGet(run.bytes);
    runs.add(run);
  }

  /** Notes the offset that the partition's next record will get, as of the given time. */
  void setEnd(long offset, long seenAt) {
    end = new End(offset, seenAt);
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Hands out up to so many records, and moves the position past them. */
  List<ConsumerRecord<byte[], byte[]>> take(int most) {
    List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
    long size = 0;
    for (Run run = runs.peek(); run != null && size < BATCH_BYTES; run = runs.peek()) {
      int to = Math.min(run.records.size(), taken + most - batch.size());
      batch.addAll(run.records.subList(taken, to));
      if (to < run.records.size()) {
        taken = to;
        next = run.records.get(to).offset();
        break;
      }
      runs.remove();
      bytes.addAndGet(-run.bytes);
      size += run.bytes;
      next = run.next;
      taken = 0;
    }
    return batch;
  }

  PartitionSplit position() {
    return new PartitionSplit(partition, next, stop);
  }

  boolean isFinished() {
    return next >= stop;
  }

  long backlog() {
    End seen = end;
    return seen == null
        ? SplitReader.UNKNOWN_BACKLOG
        : Math.max(Math.min(seen.offset, stop), fetched) - next;
  }

  /** Whether the broker has lately confirmed that nothing is unread, not even uncommitted. */
  boolean isCaughtUp() {
    End seen = end;
    return seen != null && System.nanoTime() - seen.seenAt < FRESH_NANOS && backlog() == 0;
  }

  private static long weight(ConsumerRecord<byte[], byte[]> record) {
    long size = OVERHEAD_BYTES + (long) record.serializedKeySize() + record.serializedValueSize();
    for (Header header : record.headers().toArray()) {
      size += OVERHEAD_BYTES + (header.value() == null ? 0 : header.value().length);
    }
    return size;
  }
}
