package dev.millrace.sql.type;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Calcite rewrites some casts as it builds them, with its own rules for rounding, padding and time
 * zones. This builder lets it do so only where the value cannot change.
 */
final class CastKeepingRexBuilder extends RexBuilder {
  CastKeepingRexBuilder(RelDataTypeFactory factory) {
    super(factory);
  }

  @Override
  public RexNode makeCast(
      SqlParserPos position,
      RelDataType type,
      RexNode value,
      boolean matchNullability,
      boolean safe,
      RexLiteral format) {
    if (value instanceof RexLiteral literal && keepsValue(literal, type)) {
      return super.makeCast(position, type, value, matchNullability, safe, format);
    }
    return makeAbstractCast(position, type, value, safe, format);
  }

  private boolean keepsValue(RexLiteral literal, RelDataType target) {
    RelDataType source = literal.getType();
    if (literal.isNull() || SqlTypeUtil.equalSansNullability(typeFactory, source, target)) {
      return true;
    }
    boolean widens = target.getPrecision() >= source.getPrecision();
    if (SqlTypeUtil.isCharacter(source)) {
      return widens && target.getSqlTypeName() == SqlTypeName.VARCHAR;
    }
    return widens && SqlTypeUtil.isIntType(source) && SqlTypeUtil.isIntType(target);
  }
}
