package dev.millrace.sql.udf;

import dev.millrace.api.table.functions.TableFunction;
import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.external.ExternalType;
import dev.millrace.sql.function.declare.Call;
import dev.millrace.sql.function.declare.Implementation;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;
import dev.millrace.sql.function.term.Value;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.type.SqlTypes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A scalar function, or a table function as the scalar one that gives the array of its rows. */
public final class UserOperator extends SqlFunction implements Implementation {
  private final UserFunction function;
  private final Map<String, String> parameters;
  private final Place place;

  UserOperator(UserFunction function, Map<String, String> parameters, Place place) {
    super(
        function.name,
        SqlKind.OTHER_FUNCTION,
        new Typing(function),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.USER_DEFINED_FUNCTION);
    this.function = function;
    this.parameters = parameters;
    this.place = place;
  }

  public boolean givesRows() {
    return function.original instanceof TableFunction<?>;
  }

  @Override
  public boolean isDeterministic() {
    return function.original.isDeterministic();
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return Typing.derive(validator, scope, call, place);
  }

  @Override
  public Term apply(Call call) {
    List<DataType> given = call.arguments().stream().map(Value::type).toList();
    // Rewriting may narrow the arguments' types, which must not change the type of the result.
    List<Overload> fitting =
        function.overloads.stream()
            .filter(
                each ->
                    SqlTypes.of(SqlTypes.toCalcite(function.resultType(each)))
                        .withNullable(true)
                        .equals(call.type().withNullable(true)))
            .toList();
    Overload overload =
        Objects.requireNonNullElseGet(
            UserFunction.nearest(fitting, given), () -> function.resolve(given));
    List<ExternalType> passed = overload.passed(given);
    List<Term> arguments =
        IntStream.range(0, given.size())
            .mapToObj(i -> call.cast(i, passed.get(i).type().withNullable(true)))
            .toList();
    return Terms.varying(
        isDeterministic() ? function : new Object(),
        UserCall.class,
        "evaluate",
        new UserCall(function, overload, passed, parameters),
        Terms.array(Object.class, arguments));
  }
}
