package dev.millrace.connectors.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.bytes.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;

/** Reads back what a {@link MessageWriter} wrote. */
final class MessageReader {
  private final ByteReader in;
  private String topic = "";

  MessageReader(ByteWriter content) {
    in = new ByteReader().point(content.array(), 0, content.size());
  }

  boolean hasNext() {
    return in.remaining() > 0;
  }

  int position() {
    return in.position();
  }

  ProducerRecord<byte[], byte[]> next() {
    Integer partition = null;
    Long timestamp = null;
    byte[] key = null;
    byte[] value = null;
    List<Header> headers = null;
    for (byte tag = in.readByte(); tag != MessageWriter.END; tag = in.readByte()) {
      switch (tag) {
        case MessageWriter.TOPIC -> topic = new String(part(), UTF_8);
        case MessageWriter.PARTITION -> partition = in.readVarInt();
        case MessageWriter.TIMESTAMP -> timestamp = in.readLong();
        case MessageWriter.KEY -> key = part();
        case MessageWriter.VALUE -> value = part();
        case MessageWriter.HEADER -> {
          headers = headers == null ? new ArrayList<>() : headers;
          headers.add(header());
        }
        default -> throw new IllegalStateException("Unknown part " + tag + " of a Kafka record");
      }
    }
    return new ProducerRecord<>(topic, partition, timestamp, key, value, headers);
  }

  private Header header() {
    String name = new String(part(), UTF_8);
    if (in.array()[in.position()] != MessageWriter.HEADER_VALUE) {
      return new RecordHeader(name, (byte[]) null);
    }
    in.skip(1);
    return new RecordHeader(name, part());
  }

  private byte[] part() {
    int length = Words.getInt(in.array(), in.skip(Integer.BYTES));
    int from = in.skip(length);
    return Arrays.copyOfRange(in.array(), from, from + length);
  }
}
