package dev.millrace.sql.match;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.ObjectVector;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import dev.millrace.sql.expression.RowFilter;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One variable's DEFINE. If it reads only the row being matched, it is decided for a whole batch.
 */
final class Condition {
  private static final boolean[] NULL = {true};
  private static final int[] ZERO = {0};

  private final int variable;
  private final Layout[] layouts;
  private final TermValues terms;
  private final RowFilter filter;
  private final int @Nullable [] ownColumns;
  private final RowBatch oneRow;
  private final BitSet fitting = new BitSet();
  private int[] passed = new int[1];
  private boolean decided;

  Condition(
      int variable, MatchProgram.Definition definition, History history, OperatorContext context) {
    List<Term> read = definition.terms();
    this.variable = variable;
    layouts = read.stream().map(term -> term.type().layout()).toArray(Layout[]::new);
    terms = new TermValues(read, history, context);
    filter = definition.condition().get();
    oneRow = new RowBatch(new Vector[read.size()], null, 1);
    ownColumns =
        read.stream().allMatch(term -> isOwnRow(term, variable))
            ? read.stream().mapToInt(term -> ((Term.Navigation) term).column()).toArray()
            : null;
  }

  void prepare(RowBatch rows) {
    if (ownColumns == null) {
      return;
    }
    if (passed.length < rows.size()) {
      passed = new int[rows.size()];
    }
    fitting.clear();
    try {
      for (int i = filter.select(rows.project(ownColumns), passed) - 1; i >= 0; i--) {
        fitting.set(passed[i]);
      }
      decided = true;
    } catch (MillraceException failed) {
      // The row at fault may never be offered to this variable. If it is, it fails again.
      decided = false;
    }
  }

  /** Whether this row of the prepared batch could be the candidate's next, as this variable. */
  boolean accepts(Candidate candidate, int row, long time) {
    if (decided) {
      return fitting.get(row);
    }
    candidate.counts[variable]++;
    for (int i = 0; i < layouts.length; i++) {
      oneRow.columns()[i] = single(layouts[i], terms.value(i, candidate, time));
    }
    candidate.counts[variable]--;
    return filter.select(oneRow, passed) > 0;
  }

  private static boolean isOwnRow(Term term, int variable) {
    return term instanceof Term.Navigation to
        && (to.variable() == variable || to.variable() == RowPattern.ALL)
        && !to.first()
        && to.offset() == 0;
  }

  private static Vector single(Layout layout, @Nullable Object value) {
    boolean[] nulls = value == null ? NULL : null;
    return switch (layout) {
      case LONG -> new LongVector(new long[] {value == null ? 0 : (Long) value}, nulls);
      case DOUBLE -> new DoubleVector(new double[] {value == null ? 0 : (Double) value}, nulls);
      case OBJECT -> new ObjectVector(new Object[] {value}, nulls);
      case BYTES -> {
        Bytes bytes = value == null ? Bytes.EMPTY : (Bytes) value;
        int[] start = bytes.offset() == 0 ? ZERO : new int[] {bytes.offset()};
        yield new BytesVector(bytes.array(), start, new int[] {bytes.length()}, nulls);
      }
    };
  }
}
