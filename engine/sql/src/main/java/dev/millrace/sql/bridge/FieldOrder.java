package dev.millrace.sql.bridge;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.expressions.SqlText;
import dev.millrace.runtime.row.Field;
import dev.millrace.sql.type.Casts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Lines the columns of a query up with the fields of the records that it becomes. */
final class FieldOrder {
  private FieldOrder() {}

  /** Goes by name if all names match, whatever their case, and else by position. */
  static String arrange(String query, List<Field> columns, List<Field> fields) {
    List<String> names = columns.stream().map(Field::name).toList();
    List<String> wanted = fields.stream().map(Field::name).toList();
    if (names.size() != wanted.size()) {
      throw new RefusedException(
          "The records have the fields %s, but the columns are %s. Select one column for each field."
              .formatted(wanted, names));
    }
    UnaryOperator<String> fold =
        names.containsAll(wanted)
            ? UnaryOperator.identity()
            : name -> name.toLowerCase(Locale.ROOT);
    List<String> folded = names.stream().map(fold).toList();
    int[] byName =
        wanted.stream()
            .map(fold)
            .mapToInt(folded::indexOf)
            .filter(place -> place >= 0)
            .distinct()
            .toArray();
    List<String> selected = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field column = columns.get(byName.length == names.size() ? byName[i] : i);
      Field field = fields.get(i);
      if (!Casts.isImplicit(column.type(), field.type())) {
        throw new RefusedException(
            "The column '%s' is %s, but the field '%s' is %s. Cast the column."
                .formatted(column.name(), column.type(), field.name(), field.type()));
      }
      selected.add(column.name());
    }
    return selected.equals(names)
        ? query
        : "SELECT " + SqlText.names(selected) + " FROM (" + query + ")";
  }
}
