package dev.millrace.runtime.exchange;

/** What travels in a channel besides batches. Signals need no credit, so they never block. */
public record Signal(Kind kind, long value) {
  public static final Signal IDLE = new Signal(Kind.IDLE, 0);
  public static final Signal END = new Signal(Kind.END, 0);

  public enum Kind {
    /** The value is a watermark. */
    WATERMARK,
    /** The sender does not hold the watermark back until it sends again. */
    IDLE,
    /** The value is a packed {@link Barrier}. */
    BARRIER,
    /** No more batches follow; barriers still do. */
    END
  }
}
