package dev.millrace.benchmarks.differential;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A generated query whose columns are named c0, c1 and so on.
 *
 * @param timed whether it also has the event-time column ts, with no two rows at one time
 */
record Relation(String sql, List<SqlType> types, boolean timed) {
  enum SqlType {
    INT,
    DECIMAL,
    DOUBLE,
    STRING,
    BOOLEAN,
    DATE,
    TIMESTAMP
  }

  /** An expression, or the name of a column. */
  record Term(String sql, SqlType type) {}

  static Relation select(List<Term> terms, String rest, boolean timed) {
    String list =
        IntStream.range(0, terms.size())
            .mapToObj(i -> terms.get(i).sql() + " AS c" + i)
            .collect(Collectors.joining(", "));
    return new Relation(
        "SELECT " + list + (timed ? ", ts " : " ") + rest,
        terms.stream().map(Term::type).toList(),
        timed);
  }

  /** Its columns, each with that prefix before its name. */
  List<Term> columns(String prefix) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Term(prefix + "c" + i, types.get(i)))
        .toList();
  }

  static String list(List<Term> terms) {
    return terms.stream().map(Term::sql).collect(Collectors.joining(", "));
  }
}
