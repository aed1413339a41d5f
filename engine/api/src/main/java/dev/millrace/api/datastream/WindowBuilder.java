package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.AggregateFunction;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.plan.Windowing;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.OutputTag;
import dev.millrace.api.windowing.assigners.SessionWindows;
import dev.millrace.api.windowing.assigners.WindowAssigner;
import dev.millrace.api.windowing.evictors.Evictor;
import dev.millrace.api.windowing.triggers.Trigger;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the choices for a window step, and records it. */
final class WindowBuilder<T> {
  private final KeyedStream<T, ?> input;
  private final WindowAssigner<?, ?> assigner;
  private final boolean single;
  Trigger<?, ?> trigger;
  @Nullable Evictor<?, ?> evictor;
  Duration lateness = Duration.ZERO;
  @Nullable OutputTag<?> lateOutput;

  WindowBuilder(KeyedStream<T, ?> input, WindowAssigner<?, ?> assigner, boolean single) {
    this.input = input;
    this.assigner = assigner;
    this.single = single;
    this.trigger = assigner.getDefaultTrigger();
  }

  /** For a stream without keys, which is one with the same key throughout. */
  static <T> WindowBuilder<T> forAll(DataStream<T> input, WindowAssigner<?, ?> assigner) {
    return new WindowBuilder<>(input.keyBy(new SameKey<>(), Types.BOOLEAN), assigner, true);
  }

  TypeInformation<T> type() {
    return input.getType();
  }

  <X> TypeInformation<X> argument(AggregateFunction<T, ?, ?> function, int index) {
    return TypeExtractor.ofArgument(function, AggregateFunction.class, index, Map.of(0, type()));
  }

  <R> TypeInformation<R> result(Object function, Class<?> base, TypeInformation<?> given) {
    return TypeExtractor.ofResult(
        function, base, 1, single ? Map.of(0, given) : Map.of(0, given, 2, input.getKeyType()));
  }

  <R> SingleOutputStreamOperator<R> build(
      @Nullable Object fold,
      @Nullable TypeInformation<?> accumulatorType,
      @Nullable Object function,
      TypeInformation<R> type) {
    if (lateness.isNegative()) {
      throw new RefusedException("A window's allowed lateness is negative. Make it zero or more.");
    }
    if (assigner instanceof SessionWindows<?> && !trigger.canMerge()) {
      throw new RefusedException(
          "Session windows merge, and their trigger cannot. Give it canMerge and onMerge.");
    }
    SingleOutputStreamOperator<R> step =
        input.apply(
            new Windowing(
                assigner,
                trigger,
                evictor,
                lateness.toMillis(),
                lateOutput,
                fold,
                accumulatorType,
                function),
            type);
    return single ? step.forceNonParallel() : step;
  }

  private record SameKey<T>() implements KeySelector<T, Boolean> {
    @Override
    public Boolean getKey(T value) {
      return true;
    }
  }
}
