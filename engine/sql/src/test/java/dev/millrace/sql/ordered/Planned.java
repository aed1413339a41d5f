package dev.millrace.sql.ordered;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.RowBatchCodec;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.testing.OperatorHarness;
import dev.millrace.sql.SqlRunner;
import java.util.Objects;

/**
 * The first stateful operator of a query, ready for the harness. The query reads {@code t (k, v, w,
 * ts, pt)}; the operator gets the columns that are read, in that order.
 */
public record Planned(Node.Transform node) {
  private static final String TABLE =
      """
      CREATE TABLE t (k STRING, v INT, w INT, ts TIMESTAMP(3), pt AS PROCTIME(),
        WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
      """;

  public static Planned of(String statements) {
    return new Planned(
        SqlRunner.compile(TABLE + statements + ";", 1).graph().nodes().stream()
            .filter(node -> node instanceof Node.Transform && node.state() != null)
            .map(Node.Transform.class::cast)
            .findFirst()
            .orElseThrow());
  }

  public OperatorHarness harness() {
    Edge input = node.inputs().get(0);
    return OperatorHarness.of(node.operator())
        .input(((RowBatchCodec) input.from().codec()).types(), Objects.requireNonNull(input.key()))
        .schema(state().schema());
  }

  public StateSpec.Verdict verdictOn(Planned former) {
    return state().check().apply(former.state().schema());
  }

  private StateSpec state() {
    return Objects.requireNonNull(node.state());
  }
}
