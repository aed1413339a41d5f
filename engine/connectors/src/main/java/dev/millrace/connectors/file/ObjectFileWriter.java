package dev.millrace.connectors.file;

import dev.millrace.api.MillraceException;
import dev.millrace.api.connector.file.BucketAssigner;
import dev.millrace.api.connector.file.Encoder;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.io.Guard;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one subtask's objects into a staged file for each bucket. */
final class ObjectFileWriter implements SinkWriter, BucketAssigner.Context {
  private final StagedFiles files;
  private final Encoder<@Nullable Object> encoder;
  private final BucketAssigner<@Nullable Object, Object> buckets;
  private final OperatorContext context;
  private final Guard guard;
  private ByteWriter buffer = new ByteWriter();
  private long now;
  private long timestamp;

  private final OutputStream stream =
      new OutputStream() {
        @Override
        public void write(int value) {
          buffer.writeByte(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
          buffer.write(bytes, offset, length);
        }
      };

  ObjectFileWriter(
      StagedFiles files,
      Encoder<@Nullable Object> encoder,
      BucketAssigner<@Nullable Object, Object> buckets,
      OperatorContext context,
      Guard guard) {
    this.files = files;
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
            StagedFile file = files.fileFor(bucket, () -> folder(bucket));
            buffer = file.buffer();
            int capacity = buffer.array().length;
            encoder.encode(value, stream);
            files.wrote(file, capacity);
          }
        });
  }

  /** Buckets often come from the data, which must not be able to write elsewhere. */
  private String folder(String bucket) {
    Path folder = Path.of(bucket.replaceFirst("^/+", "")).normalize();
    if (folder.startsWith("..")) {
      throw new MillraceException(
          "'%s' chose the bucket '%s', which is outside its folder. Escape the id."
              .formatted(guard.operator(), bucket));
    }
    return folder.toString();
  }

  @Override
  public List<byte[]> stage() {
    return files.stage();
  }

  @Override
  public void close() throws IOException {
    files.discard();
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
