package dev.millrace.sql.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a stream's rows come from. It names state, and tells whether an edit changes the rows that
 * will be retracted.
 *
 * @param tables the tables that are read, sorted
 * @param conditions all that has chosen among the rows since those tables, sorted
 * @param retractions all that has shaped retractions since they were last made, sorted
 * @param retractors the nodes whose state makes those retractions
 */
public record Lineage(
    List<String> tables,
    List<String> conditions,
    List<String> retractions,
    List<Integer> retractors) {
  public static final Lineage NONE = new Lineage(List.of(), List.of(), List.of(), List.of());

  private static final String COLUMN = "column ";

  public static Lineage ofTable(String table) {
    return new Lineage(List.of(table), List.of(), List.of(), List.of());
  }

  /** What a changelog will retract depends on how far that node has read it. */
  public static Lineage ofChangelog(String table, int node) {
    return new Lineage(List.of(table), List.of(), List.of("changes of " + table), List.of(node));
  }

  public Lineage and(Lineage other) {
    return new Lineage(
        merge(tables, other.tables).stream().distinct().toList(),
        merge(conditions, other.conditions).stream().distinct().toList(),
        merge(retractions, other.retractions),
        Stream.concat(retractors.stream(), other.retractors.stream()).distinct().toList());
  }

  /** After a step without state, which drops or reshapes rows as the text says. */
  public Lineage after(String step) {
    return new Lineage(
        tables,
        merge(conditions, List.of(step)),
        retractions.isEmpty() ? retractions : merge(retractions, List.of(step)),
        retractors);
  }

  /**
   * After an operator that stores the given columns of updating rows, or something made of them.
   */
  public Lineage reading(List<Column> columns) {
    List<String> read =
        columns.stream().map(column -> COLUMN + column.origin()).distinct().toList();
    return new Lineage(tables, conditions, merge(retractions, read), retractors);
  }

  /** Whether these retractions match rows stored under others. They may have fewer columns. */
  public boolean retractsRowsOf(List<String> stored) {
    List<String> gone = new ArrayList<>(stored);
    return retractions.stream().allMatch(gone::remove)
        && gone.stream().allMatch(step -> step.startsWith(COLUMN));
  }

  /** After an operator with state, whose retractions depend on that state and on the rule alone. */
  public Lineage afterState(int node, String rule, boolean updating) {
    return new Lineage(
        tables,
        merge(conditions, List.of(rule)),
        updating ? List.of(rule) : List.of(),
        updating ? List.of(node) : List.of());
  }

  private static List<String> merge(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).sorted().toList();
  }
}
