package dev.millrace.api.connector.sink;

import dev.millrace.api.plan.Print;

/** What {@code print()} and {@code printToErr()} do, for {@code sinkTo}. */
@SuppressWarnings("UnusedTypeParameter") // The type parameter is Flink's.
public final class PrintSink<T> {
  private final Print print;

  public PrintSink() {
    this("", false);
  }

  public PrintSink(boolean standardError) {
    this("", standardError);
  }

  public PrintSink(String label) {
    this(label, false);
  }

  public PrintSink(String label, boolean standardError) {
    this.print = new Print(label, standardError);
  }

  /** The step that it stands for. */
  public Print write() {
    return print;
  }
}
