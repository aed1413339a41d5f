package dev.millrace.connectors.kafka.table;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.kafka.sink.Writing;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.TableSink;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka table that is written.
 *
 * @param fixed whether each subtask keeps to one partition
 * @param written the metadata that follows the physical columns in each batch
 */
record KafkaTableSink(
    KafkaTable table,
    Writing writing,
    Format.Encoding values,
    Format.@Nullable Encoding keys,
    boolean fixed,
    List<RecordMetadata> written)
    implements TableSink {

  static KafkaTableSink of(KafkaTable table) {
    Format.Encoding values = table.value.encoding(table.onlyTopic(), "-value");
    Format.Encoding keys = table.key == null ? null : table.key.encoding(table.onlyTopic(), "-key");
    table.checkModes(keys == null ? null : keys.changeMode(), values.changeMode());
    Writing writing = SinkOptions.read(table);
    ScanOptions.accept(table.options);
    table.options.refuseUnknown();
    return new KafkaTableSink(table, writing, values, keys, SinkOptions.isFixed(table), List.of());
  }

  @Override
  public ChangeMode accepts(ChangeMode offered) {
    return table.upserts ? ChangeMode.UPSERT : values.changeMode();
  }

  @Override
  public Map<String, DataType> metadata() {
    return RecordMetadata.WRITABLE.stream()
        .collect(Collectors.toMap(RecordMetadata::key, each -> each.type.withNullable(true)));
  }

  @Override
  public TableSink withMetadata(List<String> metadataKeys) {
    return new KafkaTableSink(
        table,
        writing,
        values,
        keys,
        fixed,
        metadataKeys.stream().map(RecordMetadata::of).toList());
  }

  @Override
  public Sink create() {
    if (table.onlyTopic() == null && !written.contains(RecordMetadata.TOPIC)) {
      throw table.options.invalid(
          table.topics.pattern() == null ? "topic" : "topic-pattern",
          "stands for several topics, so each row must say which it is for. Add the column"
              + " `topic` STRING METADATA, or name one topic");
    }
    return writing.sink((context, out) -> new RowEncoder(this, context.subtask(), out));
  }

  /** The index of a metadata column in the batches, or -1. */
  int columnOf(RecordMetadata metadata) {
    int index = written.indexOf(metadata);
    return index < 0 ? -1 : table.definition.columns().size() + index;
  }
}
