package dev.millrace.sql.match;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowEmitter;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.state.TimerQueue;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.ordered.OrderedOperator;
import dev.millrace.sql.ordered.TimeOrder;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.stored.RowLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Emits the measured terms of each match of a pattern. A partition without candidates has no state.
 */
final class MatchOperator extends OrderedOperator {
  private final TimeOrder order;
  private final MatchProgram program;
  private final RowLayout layout;
  private final ByteWriter bytes = new ByteWriter();
  private ValueTable partitions;
  private TimerQueue deadlines;
  private History history;
  private List<Condition> conditions;
  private Matcher matcher;
  private TermValues measured;
  private RowEmitter out;

  // Of the partition in hand.
  private long nextRow;
  private long storedDeadline;

  MatchOperator(TimeOrder order, MatchProgram program, RowLayout layout) {
    super("MATCH_RECOGNIZE", order, false);
    this.order = order;
    this.program = program;
    this.layout = layout;
  }

  static List<TableLayout> tablesFor(List<Column> rows) {
    Part candidates =
        Part.of(
            Part.Form.REPEATED,
            "candidates",
            Part.number("firstRow"),
            Part.instant(Part.Form.VARINT, "time"),
            Part.typed(Part.Form.BYTE, "complete", DataType.BOOLEAN),
            Part.of(Part.Form.COUNTS, "rowsOfVariables"));
    List<TableLayout> tables = new ArrayList<>(OrderedOperator.tables(rows));
    tables.add(TableLayout.values("candidates", Part.group(Part.number("nextRow"), candidates)));
    tables.add(
        TableLayout.maps(
            "matched rows",
            Part.group(Part.of(Part.Form.ORDERED, "number")),
            Column.stored(null, rows)));
    tables.add(TableLayout.timers("deadlines"));
    return tables;
  }

  @Override
  public void open(OperatorContext context) {
    super.open(context);
    StateStore store = context.state();
    partitions = store.values("candidates", StateStore.FOREVER);
    deadlines = store.timers("deadlines");
    history = new History(store, order.types());
    conditions =
        IntStream.range(0, program.definitions().size())
            .mapToObj(i -> new Condition(i, program.definitions().get(i), history, context))
            .toList();
    matcher = new Matcher(program.pattern(), conditions, this::emit);
    measured = new TermValues(program.measured(), history, context);
    out = new RowEmitter(program.measured().stream().map(Term::type).toList(), context.output());
    layout
        .rewriter(store)
        .ifPresent(
            rewriter -> {
              convertPendingRows(rewriter);
              history.convert(rewriter);
            });
  }

  @Override
  protected void accept(RowBatch rows, Keys keys, long[] times) {
    conditions.forEach(condition -> condition.prepare(rows));
    for (int row = 0; row < rows.size(); ) {
      load(keys.get(row));
      do {
        matcher.timeOut(times[row]);
        history.begin(nextRow, rows, row);
        matcher.offer(nextRow++, row, times[row]);
        history.end(!matcher.isEmpty());
      } while (++row < rows.size() && isInHand(keys.get(row)));
      store();
    }
    out.flush();
  }

  @Override
  protected void advance(long time) {
    while (deadlines.poll(time)) {
      load(deadlines.key());
      matcher.timeOut(deadlines.time());
      store();
    }
    out.flush();
  }

  @Override
  protected long nextDeadline() {
    return deadlines.nextTime();
  }

  private void emit(Candidate match, long time) {
    for (int term = 0; term < program.measured().size(); term++) {
      out.column(term).add(measured.value(term, match, time));
    }
    out.endRow(Change.INSERT);
  }

  private void load(Key key) {
    history.key.point(key.array(), key.offset(), key.length(), key.hash());
    matcher.clear();
    nextRow = 0;
    if (partitions.seek(history.key)) {
      ByteReader in = partitions.value();
      nextRow = in.readVarLong();
      matcher.read(in);
    }
    storedDeadline = matcher.deadline();
  }

  /** The table still stands on the partition. */
  private void store() {
    history.dropBefore(matcher.firstRow());
    if (matcher.isEmpty()) {
      partitions.remove();
    } else {
      bytes.reset().writeVarLong(nextRow);
      matcher.write(bytes);
      partitions.put(bytes);
    }
    long deadline = matcher.deadline();
    if (deadline != storedDeadline) {
      deadlines.remove(storedDeadline, history.key);
      if (deadline != END_OF_TIME) {
        deadlines.add(deadline, history.key);
      }
    }
  }

  private boolean isInHand(Key key) {
    Key held = history.key;
    return key.hash() == held.hash()
        && Arrays.equals(
            key.array(),
            key.offset(),
            key.offset() + key.length(),
            held.array(),
            held.offset(),
            held.offset() + held.length());
  }
}
