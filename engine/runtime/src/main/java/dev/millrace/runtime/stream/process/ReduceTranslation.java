package dev.millrace.runtime.stream.process;

import dev.millrace.api.functions.ReduceFunction;
import dev.millrace.api.plan.FieldAggregation;
import dev.millrace.api.plan.Reduce;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.host.FunctionHost;
import dev.millrace.runtime.stream.host.FunctionState;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rolling reduction, which emits each key's result so far for every record. */
public final class ReduceTranslation implements Translation<Reduce> {
  @Override
  public Class<Reduce> operation() {
    return Reduce.class;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Node translate(Reduce reduce, StepContext step) {
    TypeInformation<Object> type = (TypeInformation<Object>) step.step().type();
    if (reduce.reduction() instanceof FieldAggregation by) {
      FieldReducer reducer = new FieldReducer(by, type);
      return step.transform(
          FunctionState.spec(
              step.id(),
              step.plan(),
              by.kind() + " of " + by.field(),
              List.of(),
              List.of(RollingField.descriptor(reducer, type))),
          () -> new RollingField(step.plan(), reducer, type));
    }
    Supplier<ReduceFunction<Object>> copies =
        step.copies((ReduceFunction<Object>) reduce.reduction());
    return step.transform(
        FunctionState.spec(step.id(), step.plan(), "reduce", List.of(), List.of(descriptor(type))),
        () -> new Rolling(step.plan(), copies.get(), type));
  }

  private static ValueStateDescriptor<Object> descriptor(TypeInformation<Object> type) {
    return new ValueStateDescriptor<>("$reduced", type);
  }

  private static final class Rolling extends FunctionHost {
    private final ReduceFunction<Object> function;
    private final TypeInformation<Object> type;
    private @Nullable ValueState<Object> reduced;

    Rolling(StepPlan plan, ReduceFunction<Object> function, TypeInformation<Object> type) {
      super(plan, List.of(function));
      this.function = function;
      this.type = type;
    }

    @Override
    protected void prepare() {
      reduced = state.getKeyedStateStore().getInternal(descriptor(type));
    }

    @Override
    protected void onRecord(int input, @Nullable Object value, long timestamp) throws Exception {
      ValueState<Object> held = Objects.requireNonNull(reduced);
      Object before = held.value();
      Object after = before == null || value == null ? value : function.reduce(before, value);
      held.update(after);
      results.collect(after);
    }
  }
}
