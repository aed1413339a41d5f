package dev.millrace.sql.aggregate;

import static dev.millrace.runtime.row.DataType.BIGINT;
import static dev.millrace.runtime.row.DataType.STRING;
import static dev.millrace.sql.aggregate.Sample.NUMBER;
import static dev.millrace.sql.aggregate.Sample.TEXT;

import dev.millrace.sql.aggregate.function.AggregateKind;
import dev.millrace.sql.aggregate.function.AggregateSpec;
import dev.millrace.sql.aggregate.function.Aggregates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate call on {@link Sample} rows, with the obvious way to compute it. */
public record ModelCall(AggregateSpec spec, Function<List<Sample>, @Nullable Object> model) {
  public static final ModelCall COUNT =
      new ModelCall(AggregateSpec.of(AggregateKind.COUNT, BIGINT), List::size);
  public static final ModelCall SUM = ofNumbers(AggregateKind.SUM, ModelCall::sum);
  public static final ModelCall AVG =
      ofNumbers(AggregateKind.AVG, values -> sum(values) / values.size());
  public static final ModelCall MIN = ofNumbers(AggregateKind.MIN, Collections::min);
  public static final ModelCall MAX_TEXT = ofTexts(AggregateKind.MAX, Collections::max);
  public static final ModelCall LISTAGG =
      ofTexts(AggregateKind.LISTAGG, values -> String.join(",", values));
  public static final ModelCall COUNT_DISTINCT = countDistinct(false);
  public static final ModelCall COUNT_DISTINCT_FLAGGED = countDistinct(true);

  public static final List<ModelCall> COMBINABLE = List.of(COUNT, SUM, AVG, MIN, MAX_TEXT);

  /** Calls whose results do not depend on the order of rows. */
  public static final List<ModelCall> UNORDERED =
      List.of(
          COUNT,
          SUM,
          AVG,
          MIN,
          MAX_TEXT,
          COUNT_DISTINCT,
          COUNT_DISTINCT_FLAGGED,
          new ModelCall(
              distinct(AggregateKind.SUM, AggregateSpec.NO_FILTER),
              rows -> unlessEmpty(numbers(rows).stream().distinct().toList(), ModelCall::sum)));

  public static Aggregates aggregates(List<ModelCall> calls, boolean retracting) {
    return new Aggregates(calls.stream().map(ModelCall::spec).toList(), Sample.TYPES, retracting);
  }

  /** The text of an output row: the key, the results, then any further values. */
  public static String row(List<ModelCall> calls, List<Sample> rows, Object... further) {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(rows.get(0).key());
    calls.forEach(call -> values.add(call.model.apply(rows)));
    Collections.addAll(values, further);
    return values.toString();
  }

  public static ModelCall ofTexts(AggregateKind kind, Function<List<String>, Object> model) {
    return new ModelCall(
        AggregateSpec.of(kind, STRING, TEXT),
        rows -> unlessEmpty(present(rows.stream().map(Sample::text)), model));
  }

  private static ModelCall ofNumbers(AggregateKind kind, Function<List<Long>, Object> model) {
    return new ModelCall(
        AggregateSpec.of(kind, BIGINT, NUMBER), rows -> unlessEmpty(numbers(rows), model));
  }

  private static ModelCall countDistinct(boolean flagged) {
    return new ModelCall(
        distinct(AggregateKind.COUNT, flagged ? Sample.FLAG : AggregateSpec.NO_FILTER),
        rows ->
            numbers(rows.stream().filter(r -> !flagged || Boolean.TRUE.equals(r.flag())).toList())
                .stream()
                .distinct()
                .count());
  }

  private static AggregateSpec distinct(AggregateKind kind, int filter) {
    String label = kind + "(DISTINCT number)" + (filter < 0 ? "" : " FILTER (WHERE flag)");
    return new AggregateSpec(
        kind, List.of(NUMBER), filter, true, false, false, BIGINT, label, "number");
  }

  private static List<Long> numbers(List<Sample> rows) {
    return present(rows.stream().map(Sample::number));
  }

  private static <T> List<T> present(Stream<T> values) {
    return values.filter(Objects::nonNull).toList();
  }

  private static long sum(List<Long> values) {
    return values.stream().mapToLong(Long::longValue).sum();
  }

  private static <T> @Nullable Object unlessEmpty(List<T> values, Function<List<T>, Object> model) {
    return values.isEmpty() ? null : model.apply(values);
  }
}
