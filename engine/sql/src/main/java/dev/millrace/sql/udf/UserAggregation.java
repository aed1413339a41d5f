package dev.millrace.sql.udf;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.functions.AggregateFunction;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import dev.millrace.sql.external.ExternalType;
import dev.millrace.sql.function.operation.Conversions;
import dev.millrace.sql.function.term.Interpreter;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;
import dev.millrace.sql.function.term.Value;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A user's aggregate function on arguments of known types. */
public record UserAggregation(
    UserFunction function, List<DataType> arguments, ZoneId zone, Map<String, String> parameters) {
  /**
   * Differs between accumulators that are stored differently, so neither reads the other's state.
   */
  public String stateFormat() {
    return Integer.toHexString(serializer().schema().toString().hashCode());
  }

  public void requireRetract() {
    if (retraction() == null) {
      throw lacks("retract(accumulator, arguments)", "rows are taken back from it here");
    }
  }

  public void requireMerge() {
    if (merging() == null) {
      throw lacks("merge(accumulator, Iterable)", "these windows are put together from parts");
    }
  }

  private RefusedException lacks(String method, String reason) {
    return new RefusedException(
        "The function '%s' has no public method %s, and %s. Add it to %s."
            .formatted(function.name, method, reason, function.original.getClass().getName()));
  }

  private @Nullable Overload retraction() {
    Overload adding = function.resolve(arguments);
    return new Overloads(function.original)
        .methods("retract").stream()
            .filter(
                method ->
                    Arrays.equals(method.getParameterTypes(), adding.method().getParameterTypes()))
            .findFirst()
            .map(
                method ->
                    new Overload(method, adding.parameters(), adding.repeats(), 1, adding.result()))
            .orElse(null);
  }

  private @Nullable Method merging() {
    return new Overloads(function.original)
        .methods("merge").stream()
            .filter(
                method ->
                    method.getParameterCount() == 2
                        && method.getParameterTypes()[1].isAssignableFrom(List.class))
            .findFirst()
            .orElse(null);
  }

  @SuppressWarnings("unchecked")
  public Serializer<Object> serializer() {
    return (Serializer<Object>) Serializers.of(new Overloads(function.original).accumulator());
  }

  /** Calls the methods for one subtask. A null accumulator stands for a new one. */
  public static final class Runner {
    private final UserAggregation call;
    private final Overload accumulate;
    private final @Nullable Overload retract;
    private final @Nullable Method merge;
    private final List<ExternalType> passed;
    private final List<Term> casts = new ArrayList<>();
    private @Nullable Instance instance;

    public Runner(UserAggregation call) {
      this.call = call;
      accumulate = call.function.resolve(call.arguments);
      retract = call.retraction();
      merge = call.merging();
      passed = accumulate.passed(call.arguments);
      for (int i = 0; i < passed.size(); i++) {
        Value given = Value.of(Terms.column(0, Object.class), call.arguments.get(i));
        Term cast =
            new Conversions(call.zone).cast(given, passed.get(i).type().withNullable(true)).term();
        casts.add(
            cast.equals(given.term())
                ? Terms.column(0, Object.class)
                : Terms.adapt(cast, Object.class));
      }
    }

    /** Adds or takes back one row's boxed values, which it overwrites. Returns the accumulator. */
    public Object update(@Nullable Object accumulator, @Nullable Object[] values, boolean adds) {
      for (int i = 0; i < values.length; i++) {
        values[i] = Interpreter.evaluate(casts.get(i), values[i]);
      }
      try {
        Object state = orNew(accumulator);
        (adds ? accumulate : Objects.requireNonNull(retract)).invoke(copy(), state, passed, values);
        return state;
      } catch (ReflectiveOperationException | RuntimeException e) {
        throw call.function.failure(e);
      }
    }

    public void merge(Object accumulator, Object other) {
      try {
        Objects.requireNonNull(merge).invoke(copy(), accumulator, List.of(other));
      } catch (ReflectiveOperationException e) {
        throw call.function.failure(e);
      }
    }

    public @Nullable Object result(@Nullable Object accumulator) {
      try {
        return accumulate.result().toSql(copy().getValue(orNew(accumulator)));
      } catch (RuntimeException e) {
        throw call.function.failure(e);
      }
    }

    private Object orNew(@Nullable Object accumulator) {
      return accumulator == null ? copy().createAccumulator() : accumulator;
    }

    @SuppressWarnings("unchecked")
    private AggregateFunction<?, Object> copy() {
      if (instance == null) {
        instance = Objects.requireNonNull(Instance.ofTask(call.function, call.parameters));
      }
      return (AggregateFunction<?, Object>) instance.copy;
    }
  }
}
