package dev.millrace.sql.validate;

import dev.millrace.sql.catalog.WindowCall.Kind;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A function such as TUMBLE_START. Between validation and conversion it stands for a column that a
 * window adds, in both the older GROUP BY form and the table functions. Its operands are the time,
 * then the window's lengths as the table function takes them.
 */
final class WindowMarker extends SqlFunction {
  /** In the order of the columns that a window adds. */
  enum Part {
    START,
    END,
    ROWTIME
  }

  static final List<WindowMarker> ALL =
      Arrays.stream(Kind.values())
          .flatMap(kind -> Arrays.stream(Part.values()).map(part -> new WindowMarker(kind, part)))
          .toList();

  final Kind window;
  final Part part;

  private WindowMarker(Kind window, Part part) {
    super(
        window + "_" + part,
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.window = window;
    this.part = part;
  }

  static WindowMarker of(Kind window, Part part) {
    return ALL.get(window.ordinal() * Part.values().length + part.ordinal());
  }

  /** How many lengths a window needs, not counting an offset. */
  static int lengths(Kind window) {
    return window == Kind.HOP || window == Kind.CUMULATE ? 2 : 1;
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding call) {
    SqlTypeName local = SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    boolean instant = part == Part.ROWTIME && call.getOperandType(0).getSqlTypeName() == local;
    return call.getTypeFactory().createSqlType(instant ? local : SqlTypeName.TIMESTAMP, 3);
  }
}
