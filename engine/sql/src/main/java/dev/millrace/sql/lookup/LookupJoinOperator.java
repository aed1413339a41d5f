package dev.millrace.sql.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.state.ValueTable;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.stored.EncodedRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row with what an outside table holds for it now, and keeps the rows' order. If rows
 * can be retracted it stores their partners, since the table may have changed by then.
 */
public final class LookupJoinOperator implements Operator {
  /**
   * @param condition on a left row followed by a partner
   * @param identity the columns that tie a retraction to its row; null if there are only inserts
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Spec(
      Partners.Question question,
      List<DataType> leftTypes,
      @Nullable Supplier<RowFilter> condition,
      boolean outer,
      int @Nullable [] identity,
      long ttlMillis) {}

  private final Spec spec;
  private final @Nullable RowFilter condition;
  private final EncodedRows candidates;
  private final int[] leftRows = new int[Batch.TARGET_SIZE];
  private final boolean[] padded = new boolean[Batch.TARGET_SIZE];
  private final ByteReader reader = new ByteReader();
  private final ByteWriter written = new ByteWriter();
  private Partners partners;
  private Output output;
  private @Nullable ValueTable joined;
  private @Nullable RowKeys identities;
  private int lastMatchedRow;

  public LookupJoinOperator(Spec spec) {
    this.spec = spec;
    this.condition = spec.condition == null ? null : spec.condition.get();
    this.candidates = new EncodedRows(spec.question.types());
  }

  /** Describes the stored answers, for people who look into a snapshot. */
  public static List<TableLayout> tables(List<Column> found) {
    Part partner = Part.of(Part.Form.SIZED, "row", Column.stored(null, found));
    Part answer =
        Part.of(Part.Form.SIZED, "answer", Part.of(Part.Form.REPEATED, "partners", partner));
    return List.of(TableLayout.values("partners", Part.of(Part.Form.REPEATED, null, answer)));
  }

  @Override
  public void open(OperatorContext context) {
    output = context.output();
    partners = new Partners(spec.question, context);
    if (spec.identity != null) {
      joined = context.state().values("partners", spec.ttlMillis);
      identities = new RowKeys(spec.leftTypes, spec.identity);
    }
  }

  @Override
  public void process(int input, Batch batch) {
    RowBatch rows = (RowBatch) batch;
    byte[][] answers;
    try {
      answers = partners.of(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (joined != null) {
      remember(rows, answers, joined);
    }
    lastMatchedRow = -1;
    for (int row = 0; row < rows.size(); row++) {
      reader.point(answers[row], 0, answers[row].length);
      while (reader.remaining() > 0) {
        int length = reader.readVarInt();
        candidates.add().write(reader.array(), reader.skip(length), length);
        endCandidate(rows, row, false);
      }
      if (spec.outer && (condition != null || answers[row].length == 0)) {
        candidates.addNulls();
        endCandidate(rows, row, true);
      }
    }
    emit(rows);
  }

  @Override
  public void close() {
    partners.close();
  }

  /** Each identity has a queue of answers, since equal rows may have met different partners. */
  private void remember(RowBatch rows, byte[][] answers, ValueTable table) {
    Keys keys = requireNonNull(identities).keys(rows);
    for (int row = 0; row < rows.size(); row++) {
      boolean known = table.seek(keys.get(row));
      if (Change.adds(rows.change(row))) {
        int before = known ? table.valueLength() : 0;
        written.reset().writeSized(answers[row], 0, answers[row].length);
        table.edit(before + written.size());
        System.arraycopy(
            written.array(), 0, table.valueArray(), table.valueOffset() + before, written.size());
      } else if (known) {
        ByteReader queue = table.value();
        answers[row] = queue.readSized();
        written.reset().write(queue.array(), queue.position(), queue.remaining());
        if (written.size() == 0) {
          table.remove();
        } else {
          table.put(written);
        }
      }
    }
  }

  private void endCandidate(RowBatch rows, int row, boolean isPadding) {
    leftRows[candidates.size() - 1] = row;
    padded[candidates.size() - 1] = isPadding;
    if (candidates.isFull()) {
      emit(rows);
    }
  }

  private void emit(RowBatch rows) {
    int count = candidates.size();
    if (count == 0) {
      return;
    }
    RowBatch left = rows.select(leftRows, count);
    Vector[] right = candidates.take();
    Vector[] columns = Arrays.copyOf(left.columns(), left.columns().length + right.length);
    System.arraycopy(right, 0, columns, left.columns().length, right.length);
    RowBatch pairs = new RowBatch(columns, left.changes(), count);
    output.emit(condition == null ? pairs : passing(pairs, condition));
  }

  /** A row's padding follows its candidates, and stays only if none of them does. */
  private RowBatch passing(RowBatch pairs, RowFilter filter) {
    int[] real = IntStream.range(0, pairs.size()).filter(i -> !padded[i]).toArray();
    int[] passed = new int[real.length];
    int passes = filter.select(spec.outer ? pairs.select(real, real.length) : pairs, passed);
    int[] kept = new int[pairs.size()];
    int count = 0;
    for (int i = 0, next = 0; i < pairs.size(); i++) {
      if (next < passes && real[passed[next]] == i) {
        next++;
        lastMatchedRow = leftRows[i];
        kept[count++] = i;
      } else if (padded[i] && lastMatchedRow != leftRows[i]) {
        kept[count++] = i;
      }
    }
    return pairs.select(kept, count);
  }
}
