package dev.millrace.api.state;

import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.typeinfo.TypeInformation;

/** Declares an {@link AggregatingState}, by the type of its accumulator. */
public class AggregatingStateDescriptor<I, T, O>
    extends StateDescriptor<AggregatingState<I, O>, T> {
  private final AggregateFunction<I, T, O> function;

  public AggregatingStateDescriptor(
      String name, AggregateFunction<I, T, O> function, TypeInformation<T> type) {
    super(name, type);
    this.function = function;
  }

  public AggregatingStateDescriptor(
      String name, AggregateFunction<I, T, O> function, Class<T> type) {
    this(name, function, TypeInformation.of(type));
  }

  public AggregateFunction<I, T, O> getAggregateFunction() {
    return function;
  }
}
