package dev.millrace.sql.join;

import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StateLayout;
import dev.millrace.sql.stored.StoredColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.provider.Arguments;

/** Join operators over rows of a key, a time, a name and a value, and a naive join of such rows. */
final class Joins {
  static final int TIME = 1;
  static final int VALUE = 3;
  static final List<DataType> TYPES =
      List.of(DataType.INT, DataType.BIGINT, DataType.STRING, DataType.BIGINT);

  private Joins() {}

  record Row(@Nullable Integer key, long time, String name, long value) {
    static Row random(Random random, long time) {
      return new Row(
          random.nextInt(8) == 0 ? null : random.nextInt(5),
          time,
          "n" + random.nextInt(2),
          random.nextInt(4));
    }

    @Nullable Object[] values() {
      return new @Nullable Object[] {key, time, name, value};
    }

    boolean meets(Row right, boolean conditional) {
      return key != null && key.equals(right.key) && (!conditional || value < right.value);
    }
  }

  static Stream<Arguments> typesWithAndWithoutCondition() {
    return Arrays.stream(JoinType.values())
        .flatMap(type -> Stream.of(Arguments.of(type, false), Arguments.of(type, true)));
  }

  /** The condition, if any, is that the left value is the lower one. */
  static JoinSpec spec(JoinType type, boolean conditional, boolean updating, long ttlMillis) {
    int[] all = {0, 1, 2, 3};
    int[] right = type.emitsPairs() ? all : conditional ? new int[] {VALUE} : new int[0];
    Supplier<RowFilter> less =
        () -> filter((batch, row) -> batch.longs(0)[row] < batch.longs(1)[row]);
    return new JoinSpec(
        type,
        side("left", all, updating, ttlMillis),
        side("right", right, updating, ttlMillis),
        conditional
            ? new PairCondition(less, new int[] {VALUE}, new int[] {right.length - 1})
            : null);
  }

  /** An unconditional join whose inputs have only the key, the time and the value. */
  static JoinSpec withoutNames(JoinType type, boolean updating) {
    int[] kept = {0, TIME, VALUE};
    JoinSide[] sides = new JoinSide[2];
    for (int input = 0; input < 2; input++) {
      RowLayout layout = layout(input == 0 ? "left" : "right", kept);
      sides[input] =
          new JoinSide(
              layout.types(), new int[] {0}, new int[] {0, 1, 2}, layout, null, updating, 0);
    }
    return new JoinSpec(type, sides[0], sides[1], null);
  }

  static OperatorHarness harness(JoinSpec spec, Supplier<Operator> operator) {
    return OperatorHarness.of(operator)
        .input(spec.left().types(), 0)
        .input(spec.right().types(), 0)
        .schema(StateLayout.of(spec.left().layout(), spec.right().layout()).schema())
        .trials(4);
  }

  static List<String> naive(
      JoinType type, List<Row> left, List<Row> right, BiPredicate<Row, Row> on) {
    List<String> rows = new ArrayList<>();
    for (Row row : left) {
      List<Row> partners = right.stream().filter(other -> on.test(row, other)).toList();
      if (type == JoinType.SEMI || type == JoinType.ANTI) {
        if (partners.isEmpty() == (type == JoinType.ANTI)) {
          rows.add(Arrays.toString(row.values()));
        }
      } else if (partners.isEmpty() && (type == JoinType.LEFT || type == JoinType.FULL)) {
        rows.add(pair(row, null));
      } else {
        partners.forEach(partner -> rows.add(pair(row, partner)));
      }
    }
    if (type == JoinType.RIGHT || type == JoinType.FULL) {
      right.stream()
          .filter(row -> left.stream().noneMatch(other -> on.test(other, row)))
          .forEach(row -> rows.add(pair(null, row)));
    }
    Collections.sort(rows);
    return rows;
  }

  static String pair(@Nullable Row left, @Nullable Row right) {
    List<@Nullable Object> values = new ArrayList<>();
    Collections.addAll(values, left == null ? new Object[TYPES.size()] : left.values());
    Collections.addAll(values, right == null ? new Object[TYPES.size()] : right.values());
    return values.toString();
  }

  private static JoinSide side(String name, int[] stored, boolean updating, long ttlMillis) {
    return new JoinSide(
        TYPES,
        new int[] {0},
        stored,
        layout(name, stored),
        () -> filter((batch, row) -> !batch.column(0).isNull(row)),
        updating,
        ttlMillis);
  }

  private static RowLayout layout(String name, int[] columns) {
    return new RowLayout(
        name,
        IntStream.of(columns).mapToObj(i -> new StoredColumn("c" + i, TYPES.get(i))).toList());
  }

  private static RowFilter filter(BiPredicate<RowBatch, Integer> test) {
    return (batch, passed) -> {
      int[] rows = IntStream.range(0, batch.size()).filter(row -> test.test(batch, row)).toArray();
      System.arraycopy(rows, 0, passed, 0, rows.length);
      return rows.length;
    };
  }
}
