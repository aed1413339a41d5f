package dev.millrace.sql.udf;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Types the calls of a user's function, which the validator binds before it looks at arguments. */
record Typing(UserFunction function) implements SqlReturnTypeInference {
  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    List<DataType> arguments = binding.collectOperandTypes().stream().map(SqlTypes::of).toList();
    return SqlTypes.toCalcite(function.resultType(function.resolve(arguments)));
  }

  static RelDataType derive(
      SqlValidator validator, SqlValidatorScope scope, SqlCall call, Place place) {
    for (SqlNode operand : call.getOperandList()) {
      if (operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        throw place.of(call).refuse("Named arguments are not supported here. Give them in order.");
      }
      validator.deriveType(scope, operand);
    }
    return place.of(call).blame(() -> call.getOperator().validateOperands(validator, scope, call));
  }
}
