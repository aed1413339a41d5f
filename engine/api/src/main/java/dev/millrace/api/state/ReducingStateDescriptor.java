package dev.millrace.api.state;

import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.typeinfo.TypeInformation;

/** Declares a {@link ReducingState}. */
public class ReducingStateDescriptor<T> extends StateDescriptor<ReducingState<T>, T> {
  private final ReduceFunction<T> function;

  public ReducingStateDescriptor(String name, ReduceFunction<T> function, TypeInformation<T> type) {
    super(name, type);
    this.function = function;
  }

  public ReducingStateDescriptor(String name, ReduceFunction<T> function, Class<T> type) {
    this(name, function, TypeInformation.of(type));
  }

  public ReduceFunction<T> getReduceFunction() {
    return function;
  }
}
