package dev.millrace.connectors.kafka.table;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.Rows;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the keys or the values of a batch of records, which it first lays side by side. */
final class PartDecoder {
  private final Decoder decoder;
  private final List<@Nullable Object> nulls;
  private byte[] buffer = new byte[0];
  private int filled;

  PartDecoder(Format.Decoding decoding, List<Integer> wanted, Notices notices) {
    this.decoder =
        decoding.decoders().create(wanted.stream().mapToInt(index -> index).toArray(), notices);
    this.nulls = Collections.nCopies(wanted.size(), null);
  }

  /** Makes room for so many messages with so many bytes in all. */
  void begin(int messages, long bytes) {
    int size = Math.toIntExact(bytes + messages + Decoder.PADDING + 1);
    if (size > buffer.length || rows().sharesInput()) {
      buffer = new byte[size];
    }
    filled = 0;
  }

  /**
   * A decoder may copy the buffer when it first rewrites a string, so all must be there by then.
   */
  void add(byte @Nullable [] message) {
    if (message != null) {
      System.arraycopy(message, 0, buffer, filled, message.length);
      filled += message.length;
      buffer[filled++] = '\n';
    }
  }

  /** To be called between adding the messages and decoding them, in the same order. */
  void rewind() {
    filled = 0;
    decoder.begin(buffer, false);
  }

  /** Returns how many rows the message has given. */
  int decode(byte @Nullable [] message) {
    int before = rows().size();
    if (message == null) {
      decoder.decodeNull();
    } else {
      int from = filled;
      pass(message);
      decoder.decodeMessage(buffer, from, from + message.length);
    }
    return rows().size() - before;
  }

  void pass(byte @Nullable [] message) {
    filled += message == null ? 0 : message.length + 1;
  }

  void addNulls(byte change) {
    rows().addRow(change, nulls);
  }

  Rows rows() {
    return decoder.rows();
  }
}
