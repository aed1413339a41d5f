package dev.millrace.connectors.kafka.sink;

import dev.millrace.connectors.staging.Segment;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream of segments has been published. Each transaction commits it as the metadata of a
 * consumer group's offset, so it changes exactly when the records appear.
 *
 * @param bytes how much of that segment is out; {@link #WHOLE} if all of it
 */
record Marker(long claim, long sequence, int bytes) {
  static final int WHOLE = Integer.MAX_VALUE;

  static final Comparator<Marker> ORDER =
      Comparator.comparingLong(Marker::claim)
          .thenComparingLong(Marker::sequence)
          .thenComparingInt(Marker::bytes);

  private static final Pattern TEXT =
      Pattern.compile("millrace (\\d{1,18}) (\\d{1,18}) (\\d{1,10})");

  /**
   * Is committed ahead of a segment that finds no marker, so that a missing one can only have
   * expired. It covers the earlier segments, which are out by then.
   */
  static Marker before(Segment segment) {
    return new Marker(segment.claim(), segment.sequence() - 1, WHOLE);
  }

  /** Null if someone else has written the offset. */
  static @Nullable Marker of(OffsetAndMetadata committed) {
    Matcher text = TEXT.matcher(committed.metadata());
    return text.matches()
        ? new Marker(
            Long.parseLong(text.group(1)),
            Long.parseLong(text.group(2)),
            Integer.parseInt(text.group(3)))
        : null;
  }

  /** The offset lies past any record, so that lag monitors see no lag in the group. */
  OffsetAndMetadata toOffset() {
    return new OffsetAndMetadata(1L << 53, "millrace " + claim + " " + sequence + " " + bytes);
  }

  /** How many bytes of the segment are out. */
  int publishedOf(Segment segment) {
    if (segment.claim() == claim && segment.sequence() == sequence) {
      return bytes;
    }
    return segment.isCoveredBy(claim, sequence) ? WHOLE : 0;
  }
}
