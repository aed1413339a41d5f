package dev.millrace.sql.bridge;

import dev.millrace.api.MillraceException;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.runtime.connector.EventTime;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatchBuilder;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.table.ChangeMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream's records into the rows that a table's source would give, with their watermarks.
 */
final class ToRowsOperator implements Operator {
  private final StreamInput input;
  private final StreamInput.Reading reading;
  private final @Nullable EventTime eventTime;
  private final long idleMillis;
  private final RowBatchBuilder rows;
  private UserCodeContext context;
  private long watermark = Long.MIN_VALUE;
  private long nextIdleCheck = END_OF_TIME;
  private boolean active;

  ToRowsOperator(StreamInput.Reading reading, Node.Read read) {
    this.input = reading.input();
    this.reading = reading;
    this.eventTime = read.eventTime() == null ? null : read.eventTime().get();
    this.idleMillis = eventTime == null || input.keepsWatermark ? 0 : read.idleTimeoutMillis();
    List<DataType> types = new ArrayList<>();
    Arrays.stream(reading.fields()).forEach(field -> types.add(input.fields.get(field).type()));
    types.addAll(Collections.nCopies(reading.rowtimes(), StreamInput.ROWTIME_TYPE));
    this.rows = new RowBatchBuilder(types);
  }

  @Override
  public void open(OperatorContext given) {
    context = (UserCodeContext) given;
    nextIdleCheck = idleMillis == 0 ? END_OF_TIME : given.now() + idleMillis;
  }

  @Override
  public void process(int edge, Batch batch) {
    ObjectBatch records = (ObjectBatch) batch;
    active = true;
    for (int i = 0; i < records.size(); i++) {
      add(records.values()[i], records.timestamp(i));
    }
    if (eventTime == null) {
      context.output().emit(rows.build());
      return;
    }
    EventTime.Timed timed = eventTime.assign(rows.build());
    context.output().emit(timed.batch());
    if (!input.keepsWatermark) {
      for (int i = 0; i < records.size(); i++) {
        watermark = Math.max(watermark, timed.watermarks()[i]);
      }
      context.emitWatermark(watermark);
    }
  }

  @Override
  public long onWatermark(long upstream) {
    if (input.keepsWatermark || upstream == END_OF_TIME) {
      watermark = upstream;
    }
    return watermark;
  }

  @Override
  public long nextWakeUp() {
    return watermark == END_OF_TIME ? END_OF_TIME : nextIdleCheck;
  }

  @Override
  public void onProcessingTime(long now) {
    if (!active) {
      context.markIdle();
    }
    active = false;
    nextIdleCheck = now + idleMillis;
  }

  private void add(@Nullable Object record, long timestamp) {
    Object converted = input.records.toSql(record);
    List<?> values = input.atomic ? Collections.singletonList(converted) : (List<?>) converted;
    if (values == null) {
      throw new MillraceException(
          "A stream that is read as a table holds a null record. Filter it out first.");
    }
    int column = 0;
    for (int index : reading.fields()) {
      Field field = input.fields.get(index);
      Object value = values.get(index);
      if (value == null && !field.type().nullable()) {
        throw new MillraceException(
            "The field '"
                + field.name()
                + "' of a record is null, but its column is NOT NULL. Filter it out first.");
      }
      rows.column(column++).add(value);
    }
    for (int i = 0; i < reading.rowtimes(); i++) {
      rows.column(column++).add(timestamp == ObjectBatch.NO_TIME ? null : timestamp);
    }
    rows.endRow(changeOf(record));
  }

  private byte changeOf(@Nullable Object record) {
    RowKind kind = record instanceof Row row ? row.getKind() : RowKind.INSERT;
    if (kind != RowKind.INSERT && input.changeMode() == ChangeMode.APPEND) {
      throw new MillraceException(
          "A stream that is read as inserts holds a row of kind "
              + kind
              + ". Use fromChangelogStream().");
    }
    return switch (kind) {
      case INSERT -> Change.INSERT;
      case UPDATE_BEFORE -> Change.UPDATE_BEFORE;
      case UPDATE_AFTER -> Change.UPDATE_AFTER;
      case DELETE -> Change.DELETE;
    };
  }
}
