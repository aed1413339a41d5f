package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.TableDefinition;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table of files, with its options checked. */
final class FileTable {
  static final String COMMIT_POLICY = "sink.partition-commit.policy.kind";

  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+)://");

  final String name;
  final List<Field> columns;
  final Path root;
  final Format format;
  final Partitioning partitioning;

  /** The indexes of the columns that are in the files, and not in the names of their folders. */
  final int[] stored;

  final @Nullable Duration monitorInterval;
  final @Nullable Pattern pathPattern;
  final long rollingSize;

  FileTable(TableDefinition table, Options options) {
    name = table.name();
    columns = table.columns();
    root = path(options);
    format = Format.named(options, "format");
    partitioning =
        new Partitioning(table, options.text("partition.default-name", "__DEFAULT_PARTITION__"));
    stored =
        IntStream.range(0, columns.size())
            .filter(i -> !table.partitionKeys().contains(columns.get(i).name()))
            .toArray();
    monitorInterval = options.duration("source.monitor-interval");
    if (monitorInterval != null && monitorInterval.toMillis() == 0) {
      throw options.invalid("source.monitor-interval", "must be at least 1 ms");
    }
    pathPattern =
        options.parsed("source.path.regex-pattern", "a regular expression", Pattern::compile);
    rollingSize = options.size("sink.rolling-policy.file-size", 128L << 20);
    acceptTuning(options);
  }

  List<Field> storedColumns() {
    return Arrays.stream(stored).mapToObj(columns::get).toList();
  }

  private static void acceptTuning(Options options) {
    options.duration("sink.rolling-policy.rollover-interval");
    options.duration("sink.rolling-policy.inactivity-interval");
    options.duration("sink.rolling-policy.check-interval");
    options.flag("sink.shuffle-by-partition.enable", false);
    options.flag("auto-compaction", false);
    options.size("compaction.file-size", 0);
    options.choice("source.report-statistics", "ALL", "ALL", "NONE");
    options.accept("compaction.parallelism", COMMIT_POLICY);
    // These act only through a commit policy.
    options
        .under("partition.time-extractor")
        .accept("kind", "class", "timestamp-formatter", "timestamp-pattern");
    options
        .under("sink.partition-commit")
        .accept(
            "trigger",
            "delay",
            "watermark-time-zone",
            "policy.class",
            "policy.class.parameters",
            "success-file.name");
  }

  static Path path(Options options) {
    String path = options.required("path", "a file or a folder");
    Matcher scheme = SCHEME.matcher(path);
    if (path.regionMatches(true, 0, "file:", 0, 5)) {
      // As in Flink, the rest is a plain path: percent signs and spaces stand for themselves.
      path = path.substring(5).replaceFirst("^//(localhost)?(?=/)", "");
      if (path.startsWith("//")) {
        throw options.invalid("path", "names a host. Write file:///folder, with three slashes");
      }
    } else if (scheme.lookingAt()) {
      throw options.invalid(
          "path",
          "has the scheme '%s', which is not supported. Use a local or mounted path"
              .formatted(scheme.group(1)));
    }
    if (path.isBlank()) {
      throw options.invalid("path", "is empty. Set it to a file or a folder");
    }
    try {
      return Path.of(path).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw options.invalid("path", "is not a valid path: " + e.getReason());
    }
  }
}
