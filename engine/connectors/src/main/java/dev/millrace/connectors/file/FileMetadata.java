package dev.millrace.connectors.file;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.DataType.Kind;
import java.nio.file.Path;
import java.util.Arrays;

/** What a metadata column can say about the file of a row. */
enum FileMetadata {
  PATH("file.path", DataType.STRING),
  NAME("file.name", DataType.STRING),
  SIZE("file.size", DataType.BIGINT),
  MODIFICATION_TIME("file.modification-time", DataType.of(Kind.TIMESTAMP_LTZ, 3));

  final String key;

  @SuppressWarnings("ImmutableEnumChecker") // A DataType's list of fields never changes.
  final DataType type;

  FileMetadata(String key, DataType type) {
    this.key = key;
    this.type = type.withNullable(false);
  }

  static FileMetadata of(String key) {
    return Arrays.stream(values()).filter(it -> it.key.equals(key)).findFirst().orElseThrow();
  }

  Object value(Path file, FilePosition position) {
    return switch (this) {
      case PATH -> Bytes.of(file.toString());
      case NAME -> Bytes.of(file.getFileName().toString());
      case SIZE -> position.size();
      case MODIFICATION_TIME -> position.modified();
    };
  }
}
