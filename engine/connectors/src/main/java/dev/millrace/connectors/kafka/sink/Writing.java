package dev.millrace.connectors.kafka.sink;

import dev.millrace.connectors.kafka.client.Cluster;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.staging.Destination;
import dev.millrace.connectors.staging.StagingSink;
import dev.millrace.runtime.connector.Publisher;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a sink writes.
 *
 * @param topics those that are known beforehand, to be looked up at the start
 * @param prefix begins the transactional ids and the names of the groups that hold markers
 * @param unconfirmedOption how the user sets {@code unconfirmed}, for messages
 */
public record Writing(
    Cluster cluster,
    List<String> topics,
    boolean exactlyOnce,
    String prefix,
    Unconfirmed unconfirmed,
    String unconfirmedOption,
    @Nullable Folding folding) {

  public static final String DEFAULT_PREFIX = "millrace";

  /** What to do with output of which it cannot be told whether it was published. */
  public enum Unconfirmed {
    FAIL,
    PUBLISH,
    SKIP;

    public static Unconfirmed of(Options options, String name) {
      return valueOf(
          options.choice(name, "fail", "fail", "publish", "skip").toUpperCase(Locale.ROOT));
    }
  }

  /** Only the last record of each key is written, of up to so many keys or so much time. */
  public record Folding(int keys, Duration interval) {}

  public Sink sink(MessageEncoder.Factory encoders) {
    if (!exactlyOnce) {
      return context ->
          new DirectWriter(cluster, context, new MessageRecorder(this, context, encoders));
    }
    return new StagingSink(
        new Destination() {
          @Override
          public Recorder createRecorder(SinkContext context) {
            return new MessageRecorder(Writing.this, context, encoders);
          }

          @Override
          public Courier createCourier(Publisher.Context context) {
            return new TransactionCourier(Writing.this, context);
          }
        });
  }
}
