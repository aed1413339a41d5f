package dev.millrace.api.functions.co;

import dev.millrace.api.functions.AbstractRichFunction;
import dev.millrace.api.util.Collector;
import dev.millrace.api.util.OutputTag;

/** Takes each pair of an interval join. */
@SuppressWarnings("ClassCanBeStatic") // As in Flink, users name the context through the function.
public abstract class ProcessJoinFunction<A, B, O> extends AbstractRichFunction {
  public abstract void processElement(A left, B right, Context context, Collector<O> out)
      throws Exception;

  public abstract class Context {
    public abstract long getLeftTimestamp();

    public abstract long getRightTimestamp();

    /** The later of the two, which the results get. */
    public abstract long getTimestamp();

    public abstract <X> void output(OutputTag<X> tag, X value);
  }
}
