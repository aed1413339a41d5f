package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import dev.millrace.api.connector.file.BucketAssigner;
import dev.millrace.api.connector.file.Encoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.io.Guard;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Writes objects through the user's encoder, into the buckets that the user's code chooses. */
final class ObjectFileWriter extends BucketWriter implements BucketAssigner.Context {
  private final Encoder<@Nullable Object> encoder;
  private final BucketAssigner<@Nullable Object, Object> buckets;
  private final SinkContext context;
  private final Guard guard;
  private long now;
  private long timestamp;

  ObjectFileWriter(
      OpenFiles files,
      Encoder<@Nullable Object> encoder,
      BucketAssigner<@Nullable Object, Object> buckets,
      SinkContext context,
      Guard guard) {
    super(files);
    this.encoder = encoder;
    this.buckets = buckets;
    this.context = context;
    this.guard = guard;
  }

  @Override
  public void write(Batch batch) {
    ObjectBatch records = (ObjectBatch) batch;
    now = context.now();
    guard.run(
        () -> {
          for (int i = 0; i < records.size(); i++) {
            Object value = records.values()[i];
            timestamp = records.timestamp(i);
            String bucket = buckets.getBucketId(value, this).toString();
            OpenFile file = files.fileFor(bucket, () -> folder(bucket));
            encoder.encode(value, file);
            file.flushIfFull();
          }
        });
    files.afterBatch(LINE_MEMORY_BYTES);
  }

  /** Buckets often come from the data, which must not be able to write elsewhere. */
  private String folder(String bucket) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : bucket.split("/", -1)) {
      if (name.indexOf('\0') >= 0 || (name.equals("..") && names.pollLast() == null)) {
        throw new MillraceException(
            "'%s' chose the bucket %s, which is outside its folder. Escape the id."
                .formatted(guard.operator(), MalformedRecordException.excerpt(bucket)));
      }
      if (!name.matches("\\.{0,2}")) {
        names.add(name);
      }
    }
    return String.join("/", names);
  }

  @Override
  public long currentProcessingTime() {
    return now;
  }

  @Override
  public long currentWatermark() {
    return context.watermark();
  }

  @Override
  public @Nullable Long timestamp() {
    return timestamp == ObjectBatch.NO_TIME ? null : timestamp;
  }
}
