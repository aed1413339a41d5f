package dev.millrace.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.format.Decoder;
import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.format.Notices;
import dev.millrace.connectors.format.RecordStream;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes one table's format without a connector. */
public final class FormatHarness {
  public final List<String> notices = new ArrayList<>();

  private final List<Field> columns;
  private final Format format;
  private final Options options;

  /** The settings are {@code key=value}, without the format's name. */
  public FormatHarness(String name, List<Field> columns, String... settings) {
    Map<String, String> values = new HashMap<>(Map.of("format", name));
    Tables.options(settings).forEach((key, value) -> values.put(name + "." + key, value));
    Options all = new Options(values);
    this.columns = columns;
    this.format = Format.named(all, "format");
    this.options = all.under(name);
    format.decoding(columns, options);
    all.refuseUnknown();
  }

  public Decoder decoder(int... wanted) {
    return format.decoding(columns, options).decoders().create(wanted, new Notices(notices::add));
  }

  /** The rows of a stream, as they print. */
  public List<String> read(String text) {
    return read(text.getBytes(UTF_8));
  }

  public List<String> read(byte[] bytes) {
    return read(bytes, Tables.all(columns));
  }

  public List<String> read(byte[] bytes, int... wanted) {
    List<Field> shown = Arrays.stream(wanted).mapToObj(columns::get).toList();
    // Shown only at the end, to prove that later reads leave earlier batches alone.
    return batches(bytes, wanted).stream().flatMap(it -> Tables.show(shown, it).stream()).toList();
  }

  /** Starts with the smallest buffer, so that records straddle its end. */
  public List<RowBatch> batches(byte[] bytes, int... wanted) {
    RecordStream records =
        new RecordStream(new ByteArrayInputStream(bytes), decoder(wanted), "input", 0, 1, 0);
    List<RowBatch> batches = new ArrayList<>();
    try {
      while (!records.isFinished()) {
        batches.add(records.read());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return batches;
  }

  public List<String> readMessage(byte[] message) {
    byte[] data = padded(message);
    Decoder decoder = decoder(Tables.all(columns));
    decoder.begin(data, false);
    decoder.decodeMessage(data, 0, message.length);
    return Tables.show(columns, decoder.rows().build());
  }

  /** A buffer that holds one record, as decoders expect it. */
  public static byte[] padded(byte[] record) {
    byte[] data = Arrays.copyOf(record, record.length + 1 + Decoder.PADDING);
    data[record.length] = '\n';
    return data;
  }

  public Encoder encoder() {
    return format.encoding(columns, options).encoders().get();
  }

  public List<String> write(Object[]... rows) {
    return Tables.encode(encoder(), Tables.batch(columns, rows));
  }

  /** Reads a stream and writes its rows again. */
  public List<String> rewrite(String text) {
    return batches(text.getBytes(UTF_8), Tables.all(columns)).stream()
        .flatMap(batch -> Tables.encode(encoder(), batch).stream())
        .toList();
  }
}
