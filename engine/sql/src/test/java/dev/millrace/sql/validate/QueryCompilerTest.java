package dev.millrace.sql.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogEntry;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.catalog.Hints;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.catalog.TableOptions;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.catalog.WindowCall;
import dev.millrace.sql.catalog.WindowCall.Kind;
import dev.millrace.sql.catalog.WindowFunctions;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.ScriptParser;
import dev.millrace.sql.parser.ScriptText;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.parser.TableSyntax;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.junit.jupiter.api.Test;

class QueryCompilerTest {
  /** The nodes of a query over t (id, name, ts), each before its inputs. */
  private static Stream<RelNode> plan(String sql) {
    Statement statement =
        ScriptParser.parse(new ScriptText("job.sql", sql)).values().iterator().next();
    Fragment query = ((Statement.Select) statement).query();
    CatalogTable table =
        new CatalogTable(
            new TablePath(TablePath.DEFAULT_DATABASE, "t"),
            List.of(
                new Column.Physical("id", DataType.INT, null),
                new Column.Physical("name", DataType.STRING, null),
                new Column.Physical("ts", DataType.TIMESTAMP_MILLIS, null)),
            null,
            List.of(),
            List.of(),
            TableOptions.NONE,
            null,
            query.place());
    Catalog catalog = new Catalog();
    catalog
        .entries(TablePath.DEFAULT_DATABASE, false)
        .put(
            "t",
            new CatalogEntry.Table(table, new TableSyntax(List.of(), List.of(), List.of(), null)));
    return nodes(
        new QueryCompiler(catalog, new Settings(Map.of()), Map.of(), notice -> {}).plan(query));
  }

  private static Stream<RelNode> nodes(RelNode node) {
    return Stream.concat(
        Stream.of(node), node.getInputs().stream().flatMap(QueryCompilerTest::nodes));
  }

  private static Stream<WindowCall> windows(String sql) {
    return plan(sql).flatMap(node -> WindowFunctions.of(node).stream());
  }

  @Test
  void windowFunctionsTakeTheirArgumentsByPositionOrName() {
    WindowCall hop = new WindowCall(Kind.HOP, 2, 60_000, 5_000, -1_000, List.of());
    assertThat(
            windows(
                "SELECT id FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL 5 SECOND,"
                    + " INTERVAL '1' MINUTE, INTERVAL '-1' SECOND))"))
        .containsExactly(hop);
    assertThat(
            windows(
                "SELECT id FROM hop(DATA => TABLE t, SIZE => INTERVAL '60' SECONDS, TIMECOL =>"
                    + " DESCRIPTOR(ts), `OFFSET` => -INTERVAL '1' SECOND, SLIDE => INTERVAL '5' SECOND)"))
        .containsExactly(hop);
    assertThat(
            windows(
                "SELECT * FROM SESSION(TABLE t PARTITION BY (name, id), DESCRIPTOR(ts),"
                    + " INTERVAL '1' SECOND)"))
        .containsExactly(new WindowCall(Kind.SESSION, 2, 1_000, 1_000, 0, List.of(1, 0)));
  }

  @Test
  void aGroupSessionIsPartitionedByTheOtherKeys() {
    assertThat(
            windows(
                "SELECT SESSION_END(ts, INTERVAL '1' SECOND), COUNT(*) FROM t"
                    + " GROUP BY UPPER(name), SESSION(ts, INTERVAL '1' SECOND), id HAVING COUNT(*) > 1"))
        .containsExactly(new WindowCall(Kind.SESSION, 2, 1_000, 1_000, 0, List.of(3, 0)));
  }

  @Test
  void lifetimesGoToTheJoinInputsThatTheyName() {
    Stream<List<Long>> lifetimes =
        plan("SELECT /*+ STATE_TTL('a' = '1s', 'b' = '2s', 'c' = '3s') */ a.id FROM t a"
                + " JOIN t b ON a.id = b.id + 1 LEFT JOIN t c ON c.id = a.id * 2")
            .filter(Join.class::isInstance)
            .map(
                join -> Stream.of(0, 1).map(i -> Hints.stateTtlMillis(join, i).orElse(0)).toList());
    assertThat(lifetimes).containsExactly(List.of(0L, 3_000L), List.of(1_000L, 2_000L));
  }

  @Test
  void hintsStayInTheirOwnSelect() {
    Stream<String> hints =
        plan("SELECT /*+ STATE_TTL('x' = '1s'), STATE_NAME('outer') */ n, COUNT(*)"
                + " FROM (SELECT COUNT(*) n FROM t GROUP BY id) x GROUP BY n")
            .filter(Aggregate.class::isInstance)
            .map(
                node ->
                    Hints.stateName(node).orElse("-") + Hints.stateTtlMillis(node, 0).orElse(0));
    assertThat(hints).containsExactly("outer1000", "-0");
  }
}
