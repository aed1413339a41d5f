package dev.millrace.sql.aggregate.function;

import static dev.millrace.runtime.row.DataType.BIGINT;
import static dev.millrace.runtime.row.DataType.DOUBLE;
import static dev.millrace.runtime.row.DataType.INT;
import static dev.millrace.runtime.row.DataType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.table.DataType.Kind;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.runtime.testing.Script;
import dev.millrace.sql.aggregate.AggregateLayout;
import dev.millrace.sql.aggregate.GroupAggregateOperator;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AggregatorTest {
  private static final DataType WIDE = DataType.decimal(38, 2);

  private static String run(
      AggregateSpec call, List<DataType> types, boolean retracts, Script rows) {
    AggregateLayout layout =
        new AggregateLayout(0, new Aggregates(List.of(call), types, retracts), false);
    List<String> result =
        OperatorHarness.of(() -> new GroupAggregateOperator(layout, 0))
            .input(types)
            .trials(2)
            .check(rows)
            .rows();
    assertThat(result).hasSize(1);
    return result.get(0).substring(1, result.get(0).length() - 1);
  }

  /** The result for some values, which must not depend on whether retractions are expected. */
  private static String of(
      AggregateKind kind, DataType type, DataType result, @Nullable Object... values) {
    Script script = new Script();
    for (Object value : values) {
      script.insert(Collections.singletonList(value).toArray());
    }
    AggregateSpec call = AggregateSpec.of(kind, result, 0);
    String appending = run(call, List.of(type), false, script);
    assertThat(run(call, List.of(type), true, script)).isEqualTo(appending);
    return appending;
  }

  @Test
  void integerSumsWrapAndAveragesTruncate() {
    assertThat(of(AggregateKind.SUM, INT, INT, Integer.MAX_VALUE, 1)).isEqualTo("-2147483648");
    assertThat(of(AggregateKind.AVG, INT, INT, Integer.MAX_VALUE, Integer.MAX_VALUE - 1))
        .isEqualTo("2147483646");
    assertThat(of(AggregateKind.AVG, INT, INT, -1, -2)).isEqualTo("-1");
    assertThat(of(AggregateKind.SUM, INT, INT, null, null)).isEqualTo("null");
    assertThat(of(AggregateKind.SUM0, INT, INT, null, null)).isEqualTo("0");
  }

  @Test
  void decimalSumsOutgrowALong() {
    Object[] values = Collections.nCopies(20, 999_999_999_999_999_999L).toArray();
    assertThat(of(AggregateKind.SUM, DataType.decimal(18, 2), WIDE, values))
        .isEqualTo("199999999999999999.80");
    assertThat(of(AggregateKind.AVG, DataType.decimal(4, 2), DataType.decimal(38, 6), 100, 100, 0))
        .isEqualTo("0.666667");
    BigDecimal largest = new BigDecimal("9".repeat(36) + ".99");
    assertThat(of(AggregateKind.SUM, WIDE, WIDE, largest, largest)).isEqualTo("null");
  }

  @Test
  void extremesFollowEachTypesOrder() {
    assertThat(of(AggregateKind.MIN, BIGINT, BIGINT, Long.MAX_VALUE))
        .isEqualTo("" + Long.MAX_VALUE);
    assertThat(of(AggregateKind.MAX, BIGINT, BIGINT, Long.MIN_VALUE))
        .isEqualTo("" + Long.MIN_VALUE);
    assertThat(of(AggregateKind.MIN, DOUBLE, DOUBLE, -1.5, -2.5, 0.5)).isEqualTo("-2.5");
    assertThat(of(AggregateKind.MAX, STRING, STRING, "z", "é", "", null)).isEqualTo("é");
    assertThat(of(AggregateKind.MIN, WIDE, WIDE, new BigDecimal("-0.01"), new BigDecimal("-9.00")))
        .isEqualTo("-9.00");
    DataType fine = DataType.of(Kind.TIMESTAMP, 9);
    assertThat(of(AggregateKind.MAX, fine, fine, Instant.ofEpochSecond(0, 2), Instant.EPOCH))
        .isEqualTo("1970-01-01T00:00:00.000000002Z");
  }

  @Test
  void extremesAreTakenBackFromMoreValuesThanTheCacheHolds() {
    List<Integer> values = new ArrayList<>(IntStream.range(0, 50_000).boxed().toList());
    Collections.shuffle(values, new Random(1));
    Script rows = new Script();
    values.forEach(rows::insert);
    values.stream().filter(value -> value > 45_000 || value % 5 == 0).forEach(rows::delete);
    assertThat(run(AggregateSpec.of(AggregateKind.MAX, INT, 0), List.of(INT), true, rows))
        .isEqualTo("44999");
  }

  @Test
  void varianceIsAccurateForLargeValuesAndIsCastAtTheEnd() {
    assertThat(of(AggregateKind.VAR_SAMP, DOUBLE, DOUBLE, 1e9 + 1, 1e9 + 2, 1e9 + 3))
        .isEqualTo("1.0");
    assertThat(of(AggregateKind.VAR_SAMP, DOUBLE, DOUBLE, 1.0)).isEqualTo("null");
    assertThat(of(AggregateKind.VAR_POP, INT, INT, 100_000, 200_001)).isEqualTo("2147483647");
    DataType result = DataType.decimal(38, 6);
    assertThat(of(AggregateKind.STDDEV_POP, DataType.decimal(6, 2), result, 125, 250, 999))
        .isEqualTo("3.859335");
    Script retracted = new Script().insert(2.0).insert(9.0).insert(4.0).delete(9.0);
    assertThat(
            run(
                AggregateSpec.of(AggregateKind.VAR_POP, DOUBLE, 0),
                List.of(DOUBLE),
                true,
                retracted))
        .isEqualTo("1.0");
  }

  @Test
  void collectsValues() {
    assertThat(of(AggregateKind.COLLECT, INT, DataType.multiset(INT), 2, 1, null, 2))
        .isEqualTo("{1=1, 2=2}");
    assertThat(of(AggregateKind.COLLECT, INT, DataType.multiset(INT), null, null)).isEqualTo("{}");
    assertThat(of(AggregateKind.ARRAY_AGG, INT, DataType.array(INT), 2, 1, null, 2))
        .isEqualTo("[2, 1, 2]");
  }

  @Test
  void percentilesInterpolateAndWeigh() {
    List<DataType> types = List.of(INT, DOUBLE, INT);
    AggregateSpec call = AggregateSpec.of(AggregateKind.PERCENTILE, DOUBLE, 0, 1, 2);
    Script rows = new Script().insert(10, 0.5, 1).insert(0, 0.5, 2).insert(20, 0.5, 1);
    assertThat(run(call, types, false, rows)).isEqualTo("5.0");
    assertThatThrownBy(() -> run(call, types, false, new Script().insert(1, 1.5, 1)))
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining("between 0.0 and 1.0");
  }

  @Test
  void aSingleValueMayChangeButNotHaveCompany() {
    AggregateSpec call = AggregateSpec.of(AggregateKind.SINGLE_VALUE, INT, 0);
    Script replaced = new Script().insert(1).updateBefore(1).updateAfter(2);
    assertThat(run(call, List.of(INT), true, replaced)).isEqualTo("2");
    for (boolean retracts : new boolean[] {false, true}) {
      assertThatThrownBy(() -> run(call, List.of(INT), retracts, new Script().insert(1).insert(1)))
          .isInstanceOf(MillraceException.class)
          .hasMessageContaining("more than one row");
    }
  }
}
