package dev.millrace.sql.expression;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.function.operation.Comparing;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;
import dev.millrace.sql.function.term.Value;
import dev.millrace.sql.type.Families;
import dev.millrace.sql.type.Literals;
import dev.millrace.sql.type.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.util.RangeSets;
import org.apache.calcite.util.Sarg;

/** Evaluates SEARCH, into which Calcite merges IN lists and comparisons with constants. */
final class RangeTests {
  private RangeTests() {}

  static Term of(Value subject, RexLiteral literal, Comparing comparing) {
    Sarg<?> search = Objects.requireNonNull(literal.getValueAs(Sarg.class));
    DataType type = SqlTypes.of(literal.getType());
    Term test =
        search.isComplementedPoints() && !search.isAll()
            ? Comparing.not(within(subject, search.rangeSet.complement(), type, comparing))
            : within(subject, search.rangeSet, type, comparing);
    return search.nullAs == RexUnknownAs.UNKNOWN
        ? test
        : Terms.orElse(test, search.nullAs == RexUnknownAs.TRUE);
  }

  private static <C extends Comparable<C>> Term within(
      Value subject, RangeSet<C> ranges, DataType type, Comparing comparing) {
    List<Value> points = new ArrayList<>();
    List<Term> tests = new ArrayList<>();
    for (Range<C> range : ranges.asRanges()) {
      if (RangeSets.isPoint(range)) {
        points.add(bound(range.lowerEndpoint(), type));
        continue;
      }
      List<Term> sides = new ArrayList<>();
      if (range.hasLowerBound()) {
        sides.add(
            below(bound(range.lowerEndpoint(), type), subject, range.lowerBoundType(), comparing));
      }
      if (range.hasUpperBound()) {
        sides.add(
            below(subject, bound(range.upperEndpoint(), type), range.upperBoundType(), comparing));
      }
      tests.add(sides.isEmpty() ? unlessNull(subject, true) : Terms.and(sides));
    }
    if (!points.isEmpty()) {
      tests.add(comparing.oneOf(subject, points));
    }
    return tests.isEmpty() ? unlessNull(subject, false) : Terms.or(tests);
  }

  private static Term below(Value smaller, Value larger, BoundType end, Comparing comparing) {
    return end == BoundType.OPEN
        ? comparing.less(smaller, larger)
        : comparing.atMost(smaller, larger);
  }

  private static Term unlessNull(Value subject, boolean result) {
    return Terms.choice(
        Terms.isNull(subject.term()), Terms.nullOf(boolean.class), Terms.constant(result));
  }

  /** The type that Calcite gives the ranges need not hold each of their ends. */
  private static Value bound(Object end, DataType shared) {
    DataType type = shared;
    if (end instanceof BigDecimal number && Families.isExact(shared)) {
      int scale = Math.max(0, number.scale());
      type = DataType.decimal(Math.max(scale, number.setScale(scale).precision()), scale);
    } else if (Families.isTimestamp(shared) && end.toString().matches(".*\\.\\d{4,}")) {
      type = DataType.of(shared.kind(), 9);
    }
    return Value.constant(Literals.value(end, type), type);
  }
}
