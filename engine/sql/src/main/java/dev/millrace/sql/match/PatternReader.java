package dev.millrace.sql.match;

import dev.millrace.api.RefusedException;
import dev.millrace.sql.match.RowPattern.Skip;
import dev.millrace.sql.match.RowPattern.Variable;
import dev.millrace.sql.plan.PlanContext;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlMatchRecognize.AfterOption;
import org.apache.calcite.sql.type.SqlTypeName;

/** Reads PATTERN, WITHIN and AFTER MATCH, and refuses the forms that are not supported. */
final class PatternReader {
  private final PlanContext context;
  private final List<Variable> variables = new ArrayList<>();

  private PatternReader(PlanContext context) {
    this.context = context;
  }

  static RowPattern read(Match match, PlanContext context) {
    PatternReader reader = new PatternReader(context);
    if (match.isAllRows()) {
      throw reader.unsupported("ALL ROWS PER MATCH", "Use ONE ROW PER MATCH.");
    }
    if (match.isStrictStart() || match.isStrictEnd()) {
      throw reader.unsupported("the anchors ^ and $", "Leave them out.");
    }
    reader.flatten(match.getPattern());
    reader.checkEnds();
    return reader.withSkip(match.getAfter(), reader.within(match));
  }

  private void flatten(RexNode pattern) {
    if (pattern instanceof RexLiteral name) {
      add(new Variable(text(name), 1, 1, false));
      return;
    }
    List<RexNode> operands = ((RexCall) pattern).operands;
    switch (pattern.getKind()) {
      case PATTERN_CONCAT -> operands.forEach(this::flatten);
      case PATTERN_QUANTIFIER -> add(quantified(operands));
      case PATTERN_ALTER ->
          throw unsupported("alternation (A | B)", "Define one variable with OR.");
      case PATTERN_PERMUTE -> throw unsupported("PERMUTE", "Write a query for each order.");
      default -> throw unsupported("exclusion ({- A -})", "Leave the braces out.");
    }
  }

  private Variable quantified(List<RexNode> operands) {
    if (!(operands.get(0) instanceof RexLiteral literal)) {
      throw unsupported("a quantifier on a group, as in (A B)+", "Quantify single variables.");
    }
    String name = text(literal);
    int min = Math.max(0, RexLiteral.intValue(operands.get(1)));
    int upper = RexLiteral.intValue(operands.get(2));
    int max = upper < 0 ? Variable.UNBOUNDED : upper;
    boolean reluctant = RexLiteral.booleanValue(operands.get(3));
    if (max == 0 || max < min) {
      throw context.refuse(
          "The quantifier of %s in MATCH_RECOGNIZE allows no row. Raise its upper bound."
              .formatted(name));
    }
    if (min == 0 && max == 1 && reluctant) {
      throw unsupported("the reluctant optional variable " + name + "??", "Write " + name + "?.");
    }
    return new Variable(name, min, max, !reluctant && min != max && max > 1);
  }

  private void add(Variable variable) {
    if (indexOf(variable.name()) >= 0) {
      throw context.refuse(
          "Pattern variables of MATCH_RECOGNIZE must be unique, and %s appears twice. Give the second another name with the same definition."
              .formatted(variable.name()));
    }
    boolean optional =
        variable.min() == 0 && (variable.max() == 1 || variable.max() == Variable.UNBOUNDED);
    if (optional && !variables.isEmpty() && last().greedy()) {
      throw unsupported(
          "the optional variable " + variable.name() + " after the greedy " + last().name(),
          "Make " + last().name() + " reluctant, with a ? after its quantifier.");
    }
    variables.add(variable);
  }

  private void checkEnds() {
    if (last().greedy()) {
      throw unsupported(
          "a greedy quantifier on the last variable of a pattern, " + last().name(),
          "Make it reluctant with a ?, or end the pattern with a variable that negates it.");
    }
    if (variables.stream().allMatch(variable -> variable.min() == 0)) {
      throw unsupported(
          "a pattern that can produce an empty match", "Make at least one variable required.");
    }
  }

  private long within(Match match) {
    RexNode interval = match.getInterval();
    if (interval == null) {
      return 0;
    }
    if (interval instanceof RexLiteral literal
        && SqlTypeName.DAY_INTERVAL_TYPES.contains(literal.getType().getSqlTypeName())
        && literal.getValue() instanceof BigDecimal millis) {
      return millis.longValue();
    }
    throw unsupported(
        "WITHIN in months or years", "Give an interval of days, hours, minutes or seconds.");
  }

  private RowPattern withSkip(RexNode after, long withinMillis) {
    if (after instanceof RexCall call) {
      String name = text((RexLiteral) call.operands.get(0));
      if (indexOf(name) < 0) {
        throw context.refuse(
            "AFTER MATCH SKIP names %s, which is not a variable of the PATTERN.".formatted(name));
      }
      Skip skip = call.isA(SqlKind.SKIP_TO_FIRST) ? Skip.TO_FIRST : Skip.TO_LAST;
      return new RowPattern(variables, withinMillis, skip, indexOf(name));
    }
    boolean pastLast = ((RexLiteral) after).getValue() == AfterOption.SKIP_PAST_LAST_ROW;
    return new RowPattern(
        variables, withinMillis, pastLast ? Skip.PAST_LAST_ROW : Skip.TO_NEXT_ROW, RowPattern.ALL);
  }

  private Variable last() {
    return variables.get(variables.size() - 1);
  }

  private int indexOf(String name) {
    return variables.stream().map(Variable::name).toList().indexOf(name);
  }

  private static String text(RexLiteral name) {
    return String.valueOf(RexLiteral.stringValue(name));
  }

  private RefusedException unsupported(String what, String mend) {
    return context.refuse("MATCH_RECOGNIZE does not support " + what + ". " + mend);
  }
}
