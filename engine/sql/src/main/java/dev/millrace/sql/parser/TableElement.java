package dev.millrace.sql.parser;

import dev.millrace.runtime.row.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry between the parentheses of CREATE TABLE, as it is written. */
public sealed interface TableElement {
  Place place();

  /** An element that declares a column. */
  sealed interface Named extends TableElement {
    Name name();

    @Override
    default Place place() {
      return name().place();
    }
  }

  record Physical(Name name, DataType type, @Nullable String comment) implements Named {}

  record Metadata(Name name, DataType type, String key, boolean virtual, @Nullable String comment)
      implements Named {}

  record Computed(Name name, Fragment expression, @Nullable String comment) implements Named {}

  /** A name alone, with which CREATE TABLE AS orders the columns of its query. */
  record Reference(Name name) implements Named {}

  record Watermark(Name column, Fragment expression, Place place) implements TableElement {}

  record PrimaryKey(List<Name> columns, Place place) implements TableElement {}
}
