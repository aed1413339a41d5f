package dev.millrace.sql.udf;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.parser.Place;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** A user's aggregate function, for GROUP BY and OVER alike. */
public final class UserAggregate extends SqlAggFunction {
  private final UserFunction function;
  private final Map<String, String> parameters;
  private final Place place;

  UserAggregate(UserFunction function, Map<String, String> parameters, Place place) {
    super(
        function.name,
        null,
        SqlKind.OTHER_FUNCTION,
        new Typing(function),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.USER_DEFINED_FUNCTION,
        false,
        false,
        Optionality.FORBIDDEN);
    this.function = function;
    this.parameters = parameters;
    this.place = place;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return Typing.derive(validator, scope, call, place);
  }

  public UserAggregation on(List<DataType> arguments, ZoneId zone) {
    return new UserAggregation(function, arguments, zone, parameters);
  }
}
