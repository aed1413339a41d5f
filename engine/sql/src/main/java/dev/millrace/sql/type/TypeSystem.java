package dev.millrace.sql.type;

import dev.millrace.runtime.row.DataType;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Flink's limits and defaults for types, told to Calcite. */
final class TypeSystem extends RelDataTypeSystemImpl {
  @Override
  public int getMaxPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> DecimalTypes.MAX_DIGITS;
      case CHAR, VARCHAR, BINARY, VARBINARY -> DataType.UNLIMITED;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> 9;
      default -> super.getMaxPrecision(name);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? DecimalTypes.MAX_DIGITS : super.getMaxScale(name);
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> 10;
      case VARCHAR, VARBINARY -> DataType.UNLIMITED;
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> 6;
      default -> super.getDefaultPrecision(name);
    };
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  /** Otherwise the shorter literals of a CASE would be padded with spaces. */
  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
    return SqlTypeUtil.isDecimal(argument)
        ? SqlTypes.toCalcite(DecimalTypes.sum(SqlTypes.of(argument)))
        : argument;
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
    return SqlTypeUtil.isDecimal(argument)
        ? SqlTypes.toCalcite(DecimalTypes.average(SqlTypes.of(argument)))
        : argument;
  }

  @Override
  public @Nullable RelDataType deriveDecimalPlusType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    return derive(left, right, DecimalTypes::plus);
  }

  @Override
  public @Nullable RelDataType deriveDecimalMultiplyType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    return derive(left, right, DecimalTypes::times);
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    return derive(left, right, DecimalTypes::quotient);
  }

  @Override
  public @Nullable RelDataType deriveDecimalModType(
      RelDataTypeFactory factory, RelDataType left, RelDataType right) {
    RelDataType derived = derive(left, right, DecimalTypes::remainder);
    return derived != null && derived.getScale() == 0 ? right : derived;
  }

  private static @Nullable RelDataType derive(
      RelDataType left, RelDataType right, BinaryOperator<DataType> rule) {
    if (!SqlTypeUtil.isExactNumeric(left)
        || !SqlTypeUtil.isExactNumeric(right)
        || !(SqlTypeUtil.isDecimal(left) || SqlTypeUtil.isDecimal(right))) {
      return null;
    }
    DataType result =
        rule.apply(DecimalTypes.of(SqlTypes.of(left)), DecimalTypes.of(SqlTypes.of(right)));
    return SqlTypes.toCalcite(result.withNullable(left.isNullable() || right.isNullable()));
  }
}
