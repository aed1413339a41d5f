package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A window to group by. {@link Tumble}, {@link Slide} and {@link Session} make them. */
public record GroupWindow(String function, List<Expression> arguments, String alias) {
  /** A window that has its lengths, and needs its time attribute. */
  public record Sized(String function, List<Expression> lengths) {
    public Timed on(Expression time) {
      List<Expression> arguments = new ArrayList<>(List.of(time));
      arguments.addAll(lengths);
      return new Timed(function, arguments);
    }
  }

  /** A window that needs only its alias. */
  public record Timed(String function, List<Expression> arguments) {
    public GroupWindow as(String alias) {
      return new GroupWindow(function, arguments, alias);
    }

    public GroupWindow as(Expression alias) {
      return as(ApiExpression.from(alias).columnName());
    }
  }

  /** The call for GROUP BY, or with a suffix such as {@code _START}, that of a property. */
  public String toSql(String suffix, Scope scope) {
    return arguments.stream()
        .map(argument -> argument.toSql(scope))
        .collect(Collectors.joining(", ", function + suffix + "(", ")"));
  }
}
