package dev.millrace.connectors.kafka.table;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.MalformedRecordException;
import dev.millrace.connectors.kafka.sink.MessageEncoder;
import dev.millrace.connectors.kafka.sink.MessageWriter;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Makes a Kafka record of each row. */
final class RowEncoder implements MessageEncoder {
  private final KafkaTableSink sink;
  private final int subtask;
  private final MessageWriter out;
  private final Encoder values;
  private final @Nullable Encoder keys;
  private final int[] valueColumns;
  private final int[] keyColumns;
  private final @Nullable String onlyTopic;
  private final int topicColumn;
  private final int timestampColumn;
  private final int headersColumn;
  private Bytes lastTopicBytes = Bytes.EMPTY;
  private @Nullable String lastTopic;

  RowEncoder(KafkaTableSink sink, int subtask, MessageWriter out) {
    KafkaTable table = sink.table();
    this.sink = sink;
    this.subtask = subtask;
    this.out = out;
    this.values = sink.values().encoders().get();
    this.keys = sink.keys() == null ? null : sink.keys().encoders().get();
    this.valueColumns = indexes(table.value.columns());
    this.keyColumns = indexes(table.key == null ? List.of() : table.key.columns());
    this.onlyTopic = table.onlyTopic();
    this.topicColumn = sink.columnOf(RecordMetadata.TOPIC);
    this.timestampColumn = sink.columnOf(RecordMetadata.TIMESTAMP);
    this.headersColumn = sink.columnOf(RecordMetadata.HEADERS);
  }

  @Override
  public IntConsumer records(Batch batch) {
    RowBatch rows = (RowBatch) batch;
    RowBatch key = rows.project(keyColumns);
    RowBatch value = rows.project(valueColumns);
    return row -> encode(rows, key, value, row);
  }

  private void encode(RowBatch rows, RowBatch key, RowBatch value, int row) {
    String topic = topic(rows, row);
    out.begin(topic);
    if (keys != null && !keys.isNull(key, row)) {
      keys.encode(key, row, out.beginKey());
      out.endKey();
    }
    boolean tombstone = sink.table().upserts && !Change.adds(rows.change(row));
    if (!tombstone && !values.isNull(value, row)) {
      values.encode(value, row, out.beginValue());
      out.endValue();
    }
    if (sink.fixed()) {
      out.partition(subtask % out.partitionsOf(topic).length);
    }
    if (timestampColumn >= 0 && !rows.column(timestampColumn).isNull(row)) {
      out.timestamp(rows.longs(timestampColumn)[row]);
    }
    if (headersColumn >= 0 && rows.column(headersColumn).get(row) instanceof Map<?, ?> headers) {
      headers.forEach(this::header);
    }
    out.end();
  }

  /** As in Flink, a header with a NULL in it is left out. */
  private void header(@Nullable Object name, @Nullable Object value) {
    if (name instanceof Bytes key && value instanceof Bytes content) {
      out.header(key.toArray(), content.toArray());
    }
  }

  private String topic(RowBatch rows, int row) {
    Bytes given = topicColumn < 0 ? null : (Bytes) rows.column(topicColumn).get(row);
    if (given == null && onlyTopic != null) {
      return onlyTopic;
    }
    if (given == null || lastTopic == null || !given.equals(lastTopicBytes)) {
      if (given == null || !sink.table().topics.includes(given.toString())) {
        throw new MillraceException(
            "%s cannot write a row whose topic is %s. It takes only '%s'."
                .formatted(
                    sink.table().cluster.user(),
                    given == null ? "NULL" : MalformedRecordException.excerpt(given.toString()),
                    sink.table().topics));
      }
      lastTopic = given.toString();
      lastTopicBytes = Bytes.of(lastTopic);
    }
    return lastTopic;
  }

  private static int[] indexes(List<Integer> columns) {
    return columns.stream().mapToInt(column -> column).toArray();
  }
}
