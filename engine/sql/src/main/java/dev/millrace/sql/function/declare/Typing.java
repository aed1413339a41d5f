package dev.millrace.sql.function.declare;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;

/** Answers the validator's questions about a function from its signatures and its result. */
final class Typing
    implements SqlOperandTypeChecker, SqlOperandTypeInference, SqlReturnTypeInference {
  private final List<String> signatures;
  private final List<String> shown;
  private final Result result;

  Typing(List<String> signatures, Result result) {
    this(signatures, signatures, result);
  }

  private Typing(List<String> signatures, List<String> shown, Result result) {
    this.signatures = signatures;
    this.shown = shown;
    this.result = result;
  }

  Typing shownAs(List<String> forms) {
    return new Typing(signatures, forms, result);
  }

  String name() {
    String first = signatures.get(0);
    return needsParentheses() ? first.substring(0, first.indexOf('(')) : first;
  }

  boolean needsParentheses() {
    return signatures.get(0).contains("(");
  }

  @Override
  public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
    Operands operands = new Operands(call);
    List<DataType> types = operands.types(0);
    boolean valid =
        signatures.stream().anyMatch(text -> Signature.parse(text).accepts(types))
            && result.rule().apply(operands) != null;
    if (!valid && throwOnFailure) {
      throw call.newValidationSignatureError();
    }
    return valid;
  }

  /** The count is checked with the types, whose message shows the signatures. */
  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return SqlOperandCountRanges.any();
  }

  @Override
  public String getAllowedSignatures(SqlOperator operator, String name) {
    return shown.stream().map(form -> "'" + form + "'").collect(Collectors.joining("\n"));
  }

  /** Lets a bare NULL stand for any operand. */
  @Override
  public void inferOperandTypes(SqlCallBinding call, RelDataType returned, RelDataType[] types) {
    for (int i = 0; i < types.length; i++) {
      if (SqlUtil.isNullLiteral(call.operand(i), false)) {
        types[i] = call.getTypeFactory().createSqlType(SqlTypeName.NULL);
      }
    }
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding call) {
    return SqlTypes.toCalcite(Objects.requireNonNull(result.rule().apply(new Operands(call))));
  }
}
