package dev.millrace.connectors.staging;

import dev.millrace.runtime.connector.Publisher;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An exactly-once sink for systems that cannot commit a dead process's transaction. Its output
 * waits in the checkpoint, so an outage of any length loses nothing.
 */
public final class StagingSink implements Sink {
  private final Destination destination;

  /** A subtask's pieces are published in its own process, so its writer hears of that here. */
  private final Map<Integer, SegmentWriter> writers = new ConcurrentHashMap<>();

  public StagingSink(Destination destination) {
    this.destination = destination;
  }

  @Override
  public SinkWriter createWriter(SinkContext context) throws IOException {
    SegmentWriter writer = new SegmentWriter(context, destination.createRecorder(context));
    writers.put(context.subtask(), writer);
    return writer;
  }

  @Override
  public Publisher createPublisher(Publisher.Context context) {
    Destination.Courier courier = destination.createCourier(context);
    return new Publisher() {
      @Override
      public void publish(byte[] piece) throws IOException {
        Segment segment = Segment.of(piece);
        courier.deliver(segment);
        if (segment.inline() == null) {
          context.storage().delete(segment.path());
        }
        SegmentWriter writer = writers.get(segment.subtask());
        if (writer != null) {
          writer.published(segment);
        }
      }

      @Override
      public void close() {
        courier.close();
      }
    };
  }
}
