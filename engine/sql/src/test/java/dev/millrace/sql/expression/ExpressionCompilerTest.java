package dev.millrace.sql.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.sql.SqlRunner;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.type.SqlTypes;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExpressionCompilerTest {
  private static final RelDataType INPUT =
      SqlTypes.factory()
          .builder()
          .add("n", SqlTypes.toCalcite(DataType.INT))
          .add("s", SqlTypes.toCalcite(DataType.STRING))
          .add("ts", SqlTypes.toCalcite(DataType.TIMESTAMP_MILLIS))
          .build();

  private final RexBuilder rex = SqlTypes.rexBuilder();
  private final ExpressionCompiler compiler = new ExpressionCompiler(ZoneOffset.UTC);
  private final RexNode number = rex.makeInputRef(INPUT.getFieldList().get(0).getType(), 0);
  private final RexNode text = rex.makeInputRef(INPUT.getFieldList().get(1).getType(), 1);
  private final RexNode time = rex.makeInputRef(INPUT.getFieldList().get(2).getType(), 2);

  @TempDir Path folder;

  @Test
  void columnsAndRepeatedExpressionsAreSharedAndChangesKept() {
    RexNode widened = rex.makeCast(SqlTypes.toCalcite(DataType.BIGINT), number);
    RowBatch input = batch(1L, null);

    RowBatch output =
        compiler
            .projection(List.of(text, call("UPPER", text), widened, call("UPPER", text)), INPUT)
            .get()
            .apply(input);

    assertThat(output.column(0)).isSameAs(input.column(1));
    assertThat(output.column(2)).isSameAs(input.column(0));
    assertThat(output.column(3)).isSameAs(output.column(1));
    assertThat(output.column(1).get(1)).isEqualTo(Bytes.of("NULL!"));
    assertThat(output.change(1)).isEqualTo(Change.DELETE);
  }

  @Test
  void aSharedValueDoesNotOutliveItsBatchOrChangeAnEarlierResult() {
    RexNode upper = call("UPPER", text);
    Projection projection = compiler.projection(List.of(call("CONCAT", upper, upper)), INPUT).get();

    RowBatch first = projection.apply(batch(1L));
    RowBatch second = projection.apply(batch(2L));

    assertThat(first.column(0).get(0)).isEqualTo(Bytes.of("1!1!"));
    assertThat(second.column(0).get(0)).isEqualTo(Bytes.of("2!2!"));
  }

  @Test
  void aFilterPassesOnlyTrue() {
    RexNode positive = rex.makeCall(SqlStdOperatorTable.GREATER_THAN, number, zero());
    RexNode unknown = rex.makeNullLiteral(SqlTypes.toCalcite(DataType.BOOLEAN));

    assertThat(passed(positive)).containsExactly(0, 3);
    assertThat(passed(rex.makeCall(SqlStdOperatorTable.NOT, positive))).containsExactly(2);
    assertThat(passed(rex.makeLiteral(true))).containsExactly(0, 1, 2, 3);
    assertThat(passed(rex.makeLiteral(false))).isEmpty();
    assertThat(passed(unknown)).isEmpty();
  }

  @Test
  void theWatermarkIsNullUntilOneArrives() {
    Projection projection =
        compiler.projection(List.of(call("CURRENT_WATERMARK", time)), INPUT).get();
    assertThat(projection.apply(batch(1L)).column(0).get(0)).isNull();

    projection.watermark(42);

    assertThat(projection.apply(batch(1L)).column(0).get(0)).isEqualTo(42L);
  }

  @Test
  void eachRandomCallDrawsItsOwnValue() {
    RowBatch output =
        compiler.projection(List.of(call("UUID"), call("UUID")), INPUT).get().apply(batch(1L, 2L));

    assertThat(output.row(0)).doesNotHaveDuplicates().doesNotContainAnyElementsOf(output.row(1));
  }

  @Test
  void aFailureNamesTheExpressionAndItsInputs() {
    RexNode quotient = rex.makeCall(SqlStdOperatorTable.DIVIDE, call("CHAR_LENGTH", text), number);
    Projection projection =
        compiler.projection(List.of(call("UPPER", text), quotient), INPUT).get();

    assertThatThrownBy(() -> projection.apply(batch(1L, 0L)))
        .isExactlyInstanceOf(MillraceException.class)
        .hasMessage(
            "Cannot evaluate CHAR_LENGTH(s) / n where n = 0, s = '0!': division by zero;"
                + " guard the divisor with NULLIF or CASE.");
  }

  @Test
  void whatIsUnsupportedOrTooLargeIsRefusedAtOnce() {
    RexNode octets = rex.makeCall(SqlStdOperatorTable.OCTET_LENGTH, text);
    RexNode[] parts =
        IntStream.range(0, ExpressionCompiler.MAX_TERMS)
            .mapToObj(i -> i == 0 ? text : rex.makeLiteral("part " + i))
            .toArray(RexNode[]::new);

    assertThatThrownBy(() -> compiler.projection(List.of(octets), INPUT))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("OCTET_LENGTH is not supported");
    assertThatThrownBy(() -> compiler.projection(List.of(call("CONCAT", parts)), INPUT))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("over 8000 parts");
  }

  @Test
  void literalsStayText() {
    assertThat(query("s || '\"); System.exit(1); /* \\u000a %s'"))
        .contains("+I[v7\"); System.exit(1); /* \\u000a %s]");
  }

  @Test
  void fiveHundredColumnsWork() {
    assertThat(query(list(500, i -> "CHAR_LENGTH(s || '%d') + n".formatted(i), ", ")))
        .contains(
            "+I[" + list(500, i -> String.valueOf(9 + String.valueOf(i).length()), ", ") + "]");
  }

  @Test
  void longListsAndCasesWork() {
    String items =
        String.join(
            ", ",
            "n IN (" + list(5000, String::valueOf, ", ") + ")",
            "s NOT IN (" + list(5000, i -> "'v" + 7 * i + "'", ", ") + ")",
            "CASE "
                + list(200, i -> "WHEN n + %d = 398 THEN s || '%1$d'".formatted(i), " ")
                + " END",
            "COALESCE(" + list(40, i -> "NULLIF(n + %d, n + %1$d)".formatted(i), ", ") + ", n)",
            list(40, i -> "s LIKE '%" + i + "9'", " OR "));

    assertThat(query(items))
        .containsExactly(
            "+I[true, false, null, 7, false]",
            "+I[true, true, v199199, 199, true]",
            "+I[null, null, null, null, null]");
  }

  private List<String> query(String items) {
    return SqlRunner.printed(
        SqlRunner.csvTable(folder, "t", "id INT, n INT, s STRING", "1,7,v7", "2,199,v199", "3,,")
            + "CREATE TABLE o WITH ('connector' = 'print') AS SELECT %s FROM t;".formatted(items),
        1);
  }

  private static String list(int count, IntFunction<String> item, String separator) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private int[] passed(RexNode condition) {
    int[] rows = new int[4];
    return Arrays.copyOf(
        rows, compiler.filter(condition, INPUT).get().select(batch(1L, null, -1L, 2L), rows));
  }

  private RexNode zero() {
    return rex.makeZeroLiteral(number.getType());
  }

  private RexNode call(String name, RexNode... operands) {
    SqlOperator operator =
        FunctionTable.operators().getOperatorList().stream()
            .filter(known -> known.getName().equals(name))
            .findFirst()
            .orElseThrow();
    return rex.makeCall(operator, operands);
  }

  private static RowBatch batch(Long... numbers) {
    RowBatchBuilder rows = new RowBatchBuilder(SqlTypes.columns(INPUT));
    for (Long value : numbers) {
      byte change = value == null ? Change.DELETE : Change.INSERT;
      rows.addRow(change, Arrays.asList(value, Bytes.of(value + "!"), 0L));
    }
    return rows.build();
  }
}
