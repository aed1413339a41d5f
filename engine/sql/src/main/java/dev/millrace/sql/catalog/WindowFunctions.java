package dev.millrace.sql.catalog;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.logical.LogicalTableFunctionScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * Window table functions in a logical plan: a {@link TableFunctionScan} with one input, whose
 * fields it repeats before window_start, window_end and window_time. The older {@code GROUP BY
 * TUMBLE(...)} forms arrive in this shape too, grouped by all three.
 */
public final class WindowFunctions {
  private static final SqlFunction WINDOW =
      new SqlFunction(
          "WINDOW", SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);

  private WindowFunctions() {}

  /** Empty if the node is no window table function. */
  public static Optional<WindowCall> of(RelNode node) {
    if (!(node instanceof TableFunctionScan scan
        && scan.getCall() instanceof RexCall call
        && call.getOperator().equals(WINDOW))) {
      return Optional.empty();
    }
    long[] values =
        call.getOperands().stream()
            .mapToLong(operand -> RexLiteral.numberValue(operand).longValue())
            .toArray();
    return Optional.of(
        new WindowCall(
            WindowCall.Kind.values()[(int) values[0]],
            (int) values[1],
            values[2],
            values[3],
            values[4],
            LongStream.of(values).skip(5).mapToObj(key -> (int) key).toList()));
  }

  /** The inverse of {@link #of}. */
  public static TableFunctionScan scan(RelNode input, WindowCall window) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> operands = new ArrayList<>();
    LongStream.concat(
            LongStream.of(
                window.kind().ordinal(),
                window.timeColumn(),
                window.size(),
                window.step(),
                window.offset()),
            window.partitionKeys().stream().mapToLong(key -> key))
        .forEach(value -> operands.add(rex.makeBigintLiteral(BigDecimal.valueOf(value))));
    RelDataType type = rowType(rex.getTypeFactory(), input.getRowType(), window.timeColumn());
    return LogicalTableFunctionScan.create(
        input.getCluster(), List.of(input), rex.makeCall(type, WINDOW, operands), null, type, null);
  }

  /** The fields that a window function makes of its input's. */
  public static RelDataType rowType(RelDataTypeFactory types, RelDataType input, int timeColumn) {
    RelDataType time = input.getFieldList().get(timeColumn).getType();
    RelDataType bound = types.createSqlType(SqlTypeName.TIMESTAMP, 3);
    RelDataType own =
        types
            .builder()
            .add("window_start", bound)
            .add("window_end", bound)
            .add("window_time", types.createSqlType(time.getSqlTypeName(), 3))
            .build();
    return SqlValidatorUtil.createJoinType(types, input, own, null, List.of());
  }
}
