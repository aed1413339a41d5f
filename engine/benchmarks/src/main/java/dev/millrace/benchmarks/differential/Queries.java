package dev.millrace.benchmarks.differential;

import static dev.millrace.benchmarks.differential.Relation.list;
import static dev.millrace.benchmarks.differential.Relation.select;

import dev.millrace.benchmarks.differential.Relation.SqlType;
import dev.millrace.benchmarks.differential.Relation.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates queries whose final result depends on neither timing nor parallelism. */
final class Queries {
  private final Dice dice;
  private final Expressions expressions;
  private final StringBuilder views = new StringBuilder();
  private int viewCount;

  Queries(Dice dice) {
    this.dice = dice;
    this.expressions = new Expressions(dice);
  }

  /** The views that the queries so far need. */
  String views() {
    return views.toString();
  }

  Relation any(int depth) {
    if (depth == 0) {
      return dice.pick(List.of(Tables.LEFT, Tables.RIGHT, Tables.CHANGES));
    }
    return switch (dice.between(0, 15)) {
      case 0, 1 -> project(any(depth - 1));
      case 2, 3 -> aggregate(any(depth - 1));
      case 4, 5 -> join(any(depth - 1), any(0));
      case 6 -> subquery(any(depth - 1), any(depth - 1));
      case 7 -> setOperation(any(depth - 1), any(0));
      case 8 -> top(any(depth - 1), "", false);
      case 9, 10 -> windowed();
      case 11 -> over(events());
      case 12 -> intervalJoin(events(), events());
      case 13 -> deduplicate(events());
      case 14 -> match(events());
      default -> windowJoin();
    };
  }

  private Relation events() {
    Relation table = dice.pick(List.of(Tables.LEFT, Tables.RIGHT));
    return dice.oneIn(3) ? project(table) : table;
  }

  private Relation project(Relation input) {
    List<Term> columns = input.columns("");
    List<Term> terms = some(columns, 1, 3);
    for (int left = dice.between(1, 4); left > 0; left--) {
      terms.add(expressions.any(columns, 2));
    }
    String filter = dice.oneIn(3) ? " WHERE " + condition(columns) : "";
    return select(terms, "FROM " + view(input) + filter, input.timed());
  }

  private Relation aggregate(Relation input) {
    List<Term> columns = input.columns("");
    List<Term> keys = some(columns, 0, 2);
    String grouping = "";
    if (!keys.isEmpty()) {
      grouping =
          " GROUP BY "
              + dice.pick("%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)").formatted(list(keys));
      grouping += dice.oneIn(5) ? " HAVING COUNT(*) > 1" : "";
    }
    return select(
        concat(keys, expressions.aggregates(columns, true)),
        "FROM " + view(input) + grouping,
        false);
  }

  private Relation join(Relation left, Relation right) {
    String kind = dice.pick("", "LEFT ", "RIGHT ", "FULL ");
    return joined(left, right, kind, equality(left, right));
  }

  private Relation intervalJoin(Relation left, Relation right) {
    String bounds =
        " AND b.ts BETWEEN a.ts - INTERVAL '%d' SECOND AND a.ts + INTERVAL '%d' SECOND"
            .formatted(dice.between(0, 9), dice.between(1, 9));
    return joined(
        left, right, dice.pick("", "LEFT ", "RIGHT ", "FULL "), equality(left, right) + bounds);
  }

  private Relation joined(Relation left, Relation right, String kind, String on) {
    List<Term> both = concat(left.columns("a."), right.columns("b."));
    String more = dice.oneIn(3) ? " AND " + condition(both) : "";
    return select(
        concat(some(left.columns("a."), 1, 3), some(right.columns("b."), 1, 3)),
        "FROM %s a %sJOIN %s b ON %s%s".formatted(view(left), kind, view(right), on, more),
        false);
  }

  private Relation subquery(Relation outer, Relation inner) {
    Term column = dice.pick(outer.columns("a."));
    String other = expressions.of(column.type(), inner.columns("b."), 0);
    String from = " FROM " + view(inner) + " b";
    String test =
        switch (dice.between(0, 2)) {
          case 0 ->
              column.sql()
                  + dice.pick(" IN", " NOT IN")
                  + " (SELECT "
                  + other
                  + from
                  + " WHERE "
                  + condition(inner.columns("b."))
                  + ")";
          case 1 ->
              dice.pick("", "NOT ")
                  + "EXISTS (SELECT 1"
                  + from
                  + " WHERE "
                  + other
                  + " = "
                  + column.sql()
                  + ")";
          default -> column.sql() + " < (SELECT MAX(" + other + ")" + from + ")";
        };
    return select(
        some(outer.columns("a."), 1, 4), "FROM " + view(outer) + " a WHERE " + test, false);
  }

  private Relation setOperation(Relation left, Relation right) {
    List<Term> first = some(left.columns(""), 1, 2);
    List<Term> second =
        first.stream()
            .map(term -> new Term(expressions.of(term.type(), right.columns(""), 0), term.type()))
            .toList();
    Relation upper = select(first, "FROM " + view(left), false);
    Relation lower = select(second, "FROM " + view(right), false);
    String operator = dice.pick("UNION", "INTERSECT", "EXCEPT") + dice.pick(" ", " ALL ");
    return new Relation(upper.sql() + " " + operator + lower.sql(), upper.types(), false);
  }

  /** Orders by every column that it returns, so that ties cannot show. */
  private Relation top(Relation input, String window, boolean withOne) {
    List<Term> keys = some(input.columns(""), 0, 1);
    List<Term> ordered = some(input.columns(""), 1, 3);
    String order =
        ordered.stream()
            .map(term -> term.sql() + dice.pick("", " DESC", " NULLS LAST"))
            .collect(Collectors.joining(", "));
    String partition =
        Stream.of(window, list(keys))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    List<Term> terms = concat(keys, ordered);
    if (dice.oneIn(2)) {
      terms.add(new Term("place", SqlType.INT));
    }
    return select(
        terms,
        "FROM (SELECT *, ROW_NUMBER() OVER (%s ORDER BY %s) AS place FROM %s) WHERE place <= %d"
            .formatted(
                partition.isEmpty() ? "" : "PARTITION BY " + partition,
                order,
                view(input),
                dice.between(withOne ? 1 : 2, 4)),
        false);
  }

  private Relation deduplicate(Relation input) {
    return select(
        some(input.columns(""), 2, 4),
        "FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY ts %s) AS place FROM %s) WHERE place = 1"
            .formatted(list(some(input.columns(""), 1, 2)), dice.pick("ASC", "DESC"), view(input)),
        false);
  }

  private Relation windowed() {
    Relation input = events();
    List<Term> keys = some(input.columns(""), 0, 2);
    boolean session = dice.oneIn(4);
    if (!session && dice.oneIn(3)) {
      return top(windowAggregate(input, keys, window()), "window_start, window_end", true);
    }
    String partition = keys.isEmpty() ? "" : " PARTITION BY " + list(keys);
    String window =
        session
            ? "SESSION(TABLE %s"
                + partition
                + ", DESCRIPTOR(ts), "
                + seconds(dice.between(3, 12))
                + ")"
            : window();
    Relation windows = windowAggregate(input, keys, window);
    List<Term> bounds =
        List.of(
            new Term("window_start", SqlType.TIMESTAMP), new Term("window_end", SqlType.TIMESTAMP));
    return select(concat(windows.columns(""), bounds), "FROM " + view(windows), false);
  }

  private Relation windowJoin() {
    String window = window();
    Relation left = events();
    Relation right = events();
    left = windowAggregate(left, some(left.columns(""), 1, 1), window);
    right = windowAggregate(right, some(right.columns(""), 1, 1), window);
    String on = "a.window_start = b.window_start AND a.window_end = b.window_end";
    return joined(
        left,
        right,
        dice.pick("", "LEFT ", "RIGHT ", "FULL "),
        on + (dice.oneIn(2) ? " AND " + equality(left, right) : ""));
  }

  /** Also has the columns window_start and window_end. */
  private Relation windowAggregate(Relation input, List<Term> keys, String window) {
    return select(
        concat(keys, expressions.aggregates(input.columns(""), true)),
        ", window_start, window_end FROM TABLE(%s) GROUP BY window_start, window_end%s"
            .formatted(window.formatted(view(input)), keys.isEmpty() ? "" : ", " + list(keys)),
        false);
  }

  private String window() {
    int step = dice.between(2, 10);
    String kind = dice.pick("TUMBLE", "HOP", "CUMULATE");
    String size = kind.equals("TUMBLE") ? "" : ", " + seconds(step * dice.between(1, 4));
    String offset = dice.oneIn(4) ? ", " + seconds(dice.between(-1, 1)) : "";
    return kind + "(TABLE %s, DESCRIPTOR(ts), " + seconds(step) + size + offset + ")";
  }

  private Relation over(Relation input) {
    List<Term> keys = some(input.columns(""), 0, 1);
    String frame =
        dice.pick(
            "ROWS BETWEEN " + dice.between(1, 4),
            "ROWS BETWEEN UNBOUNDED",
            "RANGE BETWEEN " + seconds(dice.between(2, 20)),
            "RANGE BETWEEN UNBOUNDED");
    List<Term> calls =
        expressions.aggregates(input.columns(""), false).stream()
            .map(call -> new Term(call.sql() + " OVER w", call.type()))
            .toList();
    return select(
        concat(some(input.columns(""), 1, 2), calls),
        "FROM %s WINDOW w AS (%s ORDER BY ts %s PRECEDING AND CURRENT ROW)"
            .formatted(view(input), keys.isEmpty() ? "" : "PARTITION BY " + list(keys), frame),
        false);
  }

  private Relation match(Relation input) {
    Term measured = dice.pick(input.columns(""));
    String sql =
        """
        SELECT * FROM %s MATCH_RECOGNIZE (ORDER BY ts
          MEASURES A.%s AS c0, LAST(B.%2$s) AS c1, COUNT(B.%2$s) AS c2, C.%2$s AS c3
          AFTER MATCH SKIP %s PATTERN (A B%s C)%s DEFINE B AS %s, C AS %s)\
        """
            .formatted(
                view(input),
                measured.sql(),
                dice.pick("PAST LAST ROW", "TO NEXT ROW", "TO LAST C"),
                dice.pick("", "+", "*", "?", "+?", "*?", "{2}", "{1,3}"),
                dice.oneIn(3) ? " WITHIN " + seconds(dice.between(5, 20)) : "",
                "B." + measured.sql() + dice.pick(" >= ", " <> ", " < ") + "A." + measured.sql(),
                condition(input.columns("C.")));
    return new Relation(
        sql, List.of(measured.type(), measured.type(), SqlType.INT, measured.type()), false);
  }

  private String equality(Relation left, Relation right) {
    List<Term> shared =
        left.columns("a.").stream().filter(term -> right.types().contains(term.type())).toList();
    Term key = dice.pick(shared.isEmpty() ? left.columns("a.") : shared);
    return key.sql() + " = " + expressions.of(key.type(), right.columns("b."), 0);
  }

  private String condition(List<Term> columns) {
    return expressions.of(SqlType.BOOLEAN, columns, dice.between(1, 2));
  }

  private String view(Relation relation) {
    String name = "v" + viewCount++;
    views
        .append("CREATE TEMPORARY VIEW ")
        .append(name)
        .append(" AS ")
        .append(relation.sql())
        .append(";\n");
    return name;
  }

  private List<Term> some(List<Term> columns, int fewest, int most) {
    List<Term> left = new ArrayList<>(columns);
    List<Term> chosen = new ArrayList<>();
    for (int count = dice.between(fewest, most); count > 0 && !left.isEmpty(); count--) {
      chosen.add(left.remove(dice.between(0, left.size() - 1)));
    }
    return chosen;
  }

  private static List<Term> concat(List<Term> first, List<Term> second) {
    return Stream.concat(first.stream(), second.stream())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String seconds(int count) {
    return "INTERVAL '" + count + "' SECOND";
  }
}
