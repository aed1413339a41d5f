package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import java.util.List;

/** Chooses the accumulator for a call. */
final class Accumulators {
  private Accumulators() {}

  static Accumulator create(
      Aggregates all, AggregateSpec call, GroupTable groups, ValueSpace space) {
    if (call.user() != null) {
      return new UserAccumulator(call.user());
    }
    List<DataType> types = all.argumentTypes(call);
    if (all.storesValues(call)) {
      ValueShelf shelf = space.shelf(all.signature(call), true);
      return keepsOrder(call)
          ? new ValueLog(call, types, all.retracting(), groups, shelf)
          : new ValueCounts(call, types, groups, shelf);
    }
    return switch (call.kind()) {
      case COUNT -> new Count();
      case SUM, SUM0, AVG -> sum(call, types.get(0));
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> new Variance(call, types.get(0));
      default ->
          isLongExtreme(call, types.get(0))
              ? new LongExtreme(call.kind() == AggregateKind.MAX)
              : new ChosenValue(call, types.get(0));
    };
  }

  static boolean keepsOrder(AggregateSpec call) {
    return call.kind().isOrderSensitive() || call.kind() == AggregateKind.SINGLE_VALUE;
  }

  static boolean isLongExtreme(AggregateSpec call, DataType type) {
    return type.layout() == Layout.LONG
        && (call.kind() == AggregateKind.MIN || call.kind() == AggregateKind.MAX);
  }

  private static Accumulator sum(AggregateSpec call, DataType type) {
    return switch (type.kind()) {
      case DECIMAL -> new DecimalSum(call, type);
      case FLOAT, DOUBLE -> new DoubleSum(call);
      default -> new LongSum(call);
    };
  }
}
