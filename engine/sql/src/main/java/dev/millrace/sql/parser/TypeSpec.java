package dev.millrace.sql.parser;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.type.SqlTypes;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;

/** The target of a CAST in Calcite's syntax tree. */
final class TypeSpec extends SqlTypeNameSpec {
  private final DataType type;

  TypeSpec(DataType type, SqlParserPos position) {
    super(new SqlIdentifier(type.kind().name(), position), position);
    this.type = type;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator) {
    return SqlTypes.toCalcite(type);
  }

  @Override
  public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
    writer.literal(type.toString());
  }

  @Override
  public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
    return (other instanceof TypeSpec spec && spec.type.equals(type))
        ? litmus.succeed()
        : litmus.fail("{} != {}", this, other);
  }
}
