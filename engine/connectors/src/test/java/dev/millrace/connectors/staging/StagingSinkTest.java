package dev.millrace.connectors.staging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.connectors.testing.StagingContext;
import dev.millrace.runtime.checkpoint.OutputFiles;
import dev.millrace.runtime.connector.Publisher;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.storage.MemoryStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class StagingSinkTest implements Destination {
  private static final int MEGABYTE = 1 << 20;

  private final Storage storage = new MemoryStorage();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicLong delivered = new AtomicLong();
  private final Sink sink = new StagingSink(this);

  @Test
  void muchOutputAsksForACheckpointAndWaitsForThePreviousOnesToLeave() throws Exception {
    SinkWriter writer =
        sink.createWriter(new StagingContext("abc", storage, requests::incrementAndGet));
    writeMegabytes(writer, 16);
    assertThat(requests).hasValue(1);
    List<byte[]> pieces = writer.stage();

    Thread source = new Thread(() -> writeMegabytes(writer, 64));
    source.start();
    await()
        .until(
            () ->
                Arrays.stream(source.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("awaitPublished")));
    assertThat(storage.list("output")).hasSizeLessThanOrEqualTo(8);

    Publisher publisher = sink.createPublisher(new Publisher.Context(storage, false));
    for (byte[] piece : pieces) {
      publisher.publish(piece);
    }
    source.join();
    for (byte[] piece : writer.stage()) {
      publisher.publish(piece);
    }
    assertThat(delivered).hasValue(80L * MEGABYTE);
    assertThat(storage.list("output")).isEmpty();
    writer.close();
  }

  @Test
  void aNewClaimDeletesOnlyWhatEarlierOnesLeft() throws Exception {
    SinkWriter writer = sink.createWriter(new StagingContext("abc", storage, () -> {}));
    writeMegabytes(writer, 1);
    writer.stage();
    writer.close();
    OutputFiles.discardBefore(storage, 1);
    assertThat(storage.list("output")).hasSize(1);
    OutputFiles.discardBefore(storage, 2);
    assertThat(storage.list("output")).isEmpty();
  }

  @Override
  public Recorder createRecorder(SinkContext context) {
    return (batch, out) -> out.write(new byte[MEGABYTE]);
  }

  @Override
  public Courier createCourier(Publisher.Context context) {
    return segment -> delivered.addAndGet(segment.content(context.storage()).length);
  }

  private static void writeMegabytes(SinkWriter writer, int count) {
    try {
      for (int i = 0; i < count; i++) {
        writer.write(new ObjectBatch(new Object[1], null, 1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
