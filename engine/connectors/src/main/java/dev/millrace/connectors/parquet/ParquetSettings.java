package dev.millrace.connectors.parquet;

import dev.millrace.connectors.option.Options;
import java.time.temporal.ChronoUnit;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** The {@code parquet.*} options. */
final class ParquetSettings {
  final CompressionCodec codec;
  final Timestamps timestamps;

  /** Null to write timestamps as INT96. */
  final @Nullable ChronoUnit timestampUnit;

  final long blockBytes;
  final int pageBytes;
  final int pageValues;

  /** Zero for no dictionaries. */
  final int dictionaryBytes;

  ParquetSettings(Options options) {
    codec =
        CompressionCodec.valueOf(
            options.choice(
                "compression", "SNAPPY", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW", "UNCOMPRESSED"));
    timestamps = new Timestamps(options.flag("utc-timezone", false));
    ChronoUnit unit =
        ChronoUnit.valueOf(
            options.choice("timestamp.time.unit", "MICROS", "MILLIS", "MICROS", "NANOS"));
    timestampUnit = options.flag("write.int64.timestamp", false) ? unit : null;
    blockBytes = options.size("block.size", 128L << 20);
    pageBytes = (int) Math.min(Pages.MAX_BYTES / 2, options.size("page.size", 1 << 20));
    pageValues = (int) options.integer("page.row.count.limit", 20_000, 1, 1 << 20);
    int dictionary =
        (int) Math.min(Pages.MAX_BYTES / 2, options.size("dictionary.page.size", 1 << 20));
    dictionaryBytes = options.flag("enable.dictionary", true) ? dictionary : 0;
    options.accept(
        "batch-size",
        "validation",
        "writer.version",
        "writer.max-padding",
        "compression.codec.zstd.level");
  }
}
