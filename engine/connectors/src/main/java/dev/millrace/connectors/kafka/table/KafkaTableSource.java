package dev.millrace.connectors.kafka.table;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.kafka.source.PartitionSource;
import dev.millrace.connectors.kafka.source.Reading;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.TableSource;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka table that is read. */
final class KafkaTableSource implements TableSource {
  static final String FORMAT_METADATA = "value.";

  final KafkaTable table;
  final Format.Decoding values;
  final Format.@Nullable Decoding keys;
  private final Reading reading;

  KafkaTableSource(KafkaTable table) {
    this.table = table;
    this.values = table.value.decoding();
    this.keys = table.key == null ? null : table.key.decoding();
    table.checkModes(keys == null ? null : keys.changeMode(), values.changeMode());
    SinkOptions.accept(table);
    ScanOptions.accept(table.options);
    // A misspelt option explains a missing one, so it is named first.
    table.options.refuseUnknown();
    this.reading = ScanOptions.read(table);
  }

  @Override
  public ChangeMode changeMode() {
    return table.upserts ? ChangeMode.UPSERT : values.changeMode();
  }

  @Override
  public boolean splitsByKey() {
    return true;
  }

  @Override
  public boolean hasDeadLetters() {
    return true;
  }

  @Override
  public Map<String, DataType> metadata() {
    Map<String, DataType> all = new HashMap<>();
    values.metadata().forEach(field -> all.put(FORMAT_METADATA + field.name(), field.type()));
    Arrays.stream(RecordMetadata.values()).forEach(each -> all.put(each.key(), each.type));
    return all;
  }

  @Override
  public Source create(int[] columns, List<String> metadataKeys) {
    return new PartitionSource(
        reading, context -> new RowDecoder(this, columns, metadataKeys, context));
  }
}
