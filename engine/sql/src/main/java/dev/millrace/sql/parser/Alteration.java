package dev.millrace.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change that ALTER TABLE makes to a table's definition. */
public sealed interface Alteration {
  record SetOptions(List<Option> options) implements Alteration {}

  record ResetOptions(List<String> keys) implements Alteration {}

  /** ADD, or MODIFY if it replaces. A column goes first, after another, or to its usual place. */
  record Put(TableElement element, boolean replaces, boolean first, @Nullable Name after)
      implements Alteration {}

  record DropColumn(Name column) implements Alteration {}

  /** DROP PRIMARY KEY or DROP WATERMARK. */
  record DropElement(Class<? extends TableElement> kind, Place place) implements Alteration {}

  record RenameColumn(Name column, Name renamed) implements Alteration {}
}
