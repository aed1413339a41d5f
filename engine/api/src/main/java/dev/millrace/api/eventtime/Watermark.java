package dev.millrace.api.eventtime;

import java.io.Serializable;

/** Says that no more records are expected with this event time or an earlier one. */
public record Watermark(long getTimestamp) implements Serializable {
  public static final Watermark MAX_WATERMARK = new Watermark(Long.MAX_VALUE);

  @Override
  public String toString() {
    return "Watermark @ " + getTimestamp;
  }
}
