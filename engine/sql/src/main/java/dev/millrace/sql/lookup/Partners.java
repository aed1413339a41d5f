package dev.millrace.sql.lookup;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.RowCodec;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import dev.millrace.runtime.table.TableLookup;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.expression.RowFilter;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partners of a batch's rows, asking the table once for all keys that the cache lacks. An
 * answer is a run of rows, each in a {@link RowCodec}'s form after its length.
 */
public final class Partners {
  /**
   * What is asked of the table, and what is made of the rows that it gives.
   *
   * @param keyValues computes the keys from the left rows
   * @param types of what {@code projection} gives
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Question(
      TableLookup table,
      int[] columns,
      int[] keys,
      List<DataType> keyTypes,
      Supplier<Projection> keyValues,
      @Nullable Supplier<RowFilter> filter,
      Supplier<Projection> projection,
      List<DataType> types) {}

  private static final byte[] NONE = {};

  private final SubtaskContext context;
  private final TableLookup.Finder finder;
  private final @Nullable AnswerCache cache;
  private final Projection keyValues;
  private final RowKeys keyBytes;
  private final @Nullable RowFilter filter;
  private final Projection projection;
  private final RowCodec codec;
  private final ByteWriter encoded = new ByteWriter();

  Partners(Question question, SubtaskContext context) {
    TableLookup.Cache limits = question.table.cache();
    this.context = context;
    this.cache = limits == null ? null : new AnswerCache(limits);
    this.keyValues = question.keyValues.get();
    this.keyBytes =
        new RowKeys(question.keyTypes, IntStream.range(0, question.keys.length).toArray());
    this.filter = question.filter == null ? null : question.filter.get();
    this.projection = question.projection.get();
    this.codec = new RowCodec(question.types);
    this.finder = question.table.open(question.columns, question.keys, question.keyTypes, context);
  }

  /** The answer for each row. */
  byte[][] of(RowBatch rows) throws IOException {
    RowBatch values = keyValues.apply(rows);
    Keys keys = keyBytes.keys(values);
    long now = context.now();
    byte[][] answers = new byte[rows.size()][];
    Map<Bytes, Integer> asked = new LinkedHashMap<>();
    int[] questionOfRow = new int[rows.size()];
    int[] rowOfQuestion = new int[rows.size()];
    for (int row = 0; row < answers.length; row++) {
      Key view = keys.get(row);
      Bytes key = new Bytes(view.array(), view.offset(), view.length());
      byte[] known = hasNull(values, row) ? NONE : cache == null ? null : cache.get(key, now);
      if (known != null) {
        answers[row] = known;
      } else {
        questionOfRow[row] = asked.computeIfAbsent(key, absent -> asked.size());
        rowOfQuestion[questionOfRow[row]] = row;
      }
    }
    if (!asked.isEmpty()) {
      byte[][] fetched = fetch(values.select(rowOfQuestion, asked.size()), asked.keySet(), now);
      Arrays.setAll(
          answers, row -> answers[row] != null ? answers[row] : fetched[questionOfRow[row]]);
    }
    return answers;
  }

  void close() {
    finder.close();
  }

  private byte[][] fetch(RowBatch keys, Set<Bytes> names, long now) throws IOException {
    ByteWriter[] collected = new ByteWriter[keys.size()];
    Arrays.setAll(collected, i -> new ByteWriter(0));
    int[] counts = new int[keys.size()];
    finder.find(
        keys,
        (found, owners) -> {
          int[] passed = IntStream.range(0, found.size()).toArray();
          int count = filter == null ? found.size() : filter.select(found, passed);
          RowBatch rows = projection.apply(filter == null ? found : found.select(passed, count));
          for (int i = 0; i < count; i++) {
            codec.write(rows, i, encoded.reset());
            collected[owners[passed[i]]].writeSized(encoded.array(), 0, encoded.size());
            counts[owners[passed[i]]]++;
          }
        });
    byte[][] answers = new byte[keys.size()][];
    int index = 0;
    for (Bytes name : names) {
      answers[index] = collected[index].toArray();
      if (cache != null) {
        cache.put(name, answers[index], counts[index], now);
      }
      index++;
    }
    return answers;
  }

  private static boolean hasNull(RowBatch values, int row) {
    for (Vector column : values.columns()) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
