package dev.millrace.connectors.kafka.table;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** What metadata columns can read of a Kafka record, and write of the first three. */
enum RecordMetadata {
  TOPIC(DataType.STRING.withNullable(false)),
  HEADERS(DataType.map(DataType.STRING, DataType.BYTES).withNullable(false)),
  TIMESTAMP(DataType.of(DataType.Kind.TIMESTAMP_LTZ, 3).withNullable(false)),
  PARTITION(DataType.INT.withNullable(false)),
  OFFSET(DataType.BIGINT.withNullable(false)),
  LEADER_EPOCH(DataType.INT),
  TIMESTAMP_TYPE(DataType.STRING.withNullable(false));

  static final Set<RecordMetadata> WRITABLE = Set.of(TOPIC, HEADERS, TIMESTAMP);

  @SuppressWarnings("ImmutableEnumChecker") // A data type is never changed.
  final DataType type;

  RecordMetadata(DataType type) {
    this.type = type;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static RecordMetadata of(String key) {
    return valueOf(key.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /** One value for each of the records, which are of one partition. */
  Vector read(List<ConsumerRecord<byte[], byte[]>> records) {
    VectorBuilder out = new VectorBuilder(type.layout(), records.size());
    Bytes topic = Bytes.of(records.get(0).topic());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      switch (this) {
        case TOPIC -> out.add(topic);
        case HEADERS -> out.add(headers(record));
        case TIMESTAMP -> out.addLong(record.timestamp());
        case PARTITION -> out.addLong(record.partition());
        case OFFSET -> out.addLong(record.offset());
        case LEADER_EPOCH -> out.add(record.leaderEpoch().map(Integer::longValue).orElse(null));
        case TIMESTAMP_TYPE -> out.add(Bytes.of(record.timestampType().name));
      }
    }
    return out.build();
  }

  private static Map<Bytes, @Nullable Bytes> headers(ConsumerRecord<byte[], byte[]> record) {
    Map<Bytes, @Nullable Bytes> headers = new LinkedHashMap<>();
    for (Header header : record.headers()) {
      headers.put(Bytes.of(header.key()), header.value() == null ? null : Bytes.of(header.value()));
    }
    return headers;
  }
}
