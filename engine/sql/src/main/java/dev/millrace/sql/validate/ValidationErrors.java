package dev.millrace.sql.validate;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptException;
import dev.millrace.sql.type.SqlTypes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIdentifier;

/** Rewords the validator's complaints, and adds how to mend them. */
final class ValidationErrors {
  private static final int MOST_COLUMNS_LISTED = 12;
  private static final Pattern COLUMN =
      Pattern.compile(
          "(?:Column|Unknown identifier|Unknown field) '(.*?)'"
              + "(?: not found in (?:any table|table '(.*?)'))?(?:; did you mean .*)?");

  /** By a phrase of the complaint. */
  private static final Map<String, String> MENDS =
      Map.ofEntries(
          Map.entry("is not being grouped", "Add it to GROUP BY, or put it inside an aggregate."),
          Map.entry("is ambiguous", "Put its table's name before it, or rename one of them."),
          Map.entry("Duplicate relation name", "Give each table its own alias."),
          Map.entry("Cast function cannot", "Convert it with a function, or by way of STRING."),
          Map.entry("Aggregate expression is illegal", "Filter on aggregates with HAVING."),
          Map.entry("Aggregate expressions cannot be nested", "Put the inner one in a subquery."),
          Map.entry("Windowed aggregate expression is illegal", "Compute it in a subquery."),
          Map.entry("Column count mismatch", "Select the same number of columns on both sides."),
          Map.entry("Cannot apply", "CAST the arguments to fit."),
          Map.entry("Type mismatch", "CAST the values to one type."),
          Map.entry("compatible types", "CAST the values to one type."),
          Map.entry("Illegal mixing of types", "CAST the values to one type."),
          Map.entry("exceeds precision", "State the digits, as in INTERVAL '100' DAY(3)."),
          Map.entry("Table '", "Use a name or alias from the FROM clause."));

  private ValidationErrors() {}

  static ScriptException of(
      CalciteContextException failure,
      Place query,
      Validator validator,
      Catalog catalog,
      String database) {
    Place place = query.of(failure);
    String message = Place.complaint(failure);
    if (message.startsWith("Object '") && validator.faulty() instanceof SqlIdentifier table) {
      return catalog.missing(new Name(table.names, place), database);
    }
    Matcher column = COLUMN.matcher(message);
    if (column.matches()) {
      String owner = column.group(2) == null ? "" : " in '" + column.group(2) + "'";
      return place.refuse(
          "There is no column named '%s'%s.%s"
              .formatted(column.group(1), owner, columnMend(column.group(1), validator)));
    }
    String mend =
        MENDS.entrySet().stream()
            .filter(entry -> message.contains(entry.getKey()))
            .map(entry -> " " + entry.getValue())
            .findFirst()
            .orElse("");
    String sentence = message.endsWith("?") || message.endsWith(".") ? message : message + ".";
    return place.refuse(
        sentence
                .replace("VARCHAR(" + DataType.UNLIMITED + ")", "STRING")
                .replace(" CHARACTER SET \"UTF-8\"", "")
            + mend);
  }

  static String typeName(RelDataType type) {
    DataType known = SqlTypes.find(type);
    return known == null ? type.toString() : known.withNullable(true).toString();
  }

  private static String columnMend(String typed, Validator validator) {
    Collection<String> columns = validator.columnsSeen();
    if (validator.isAlias(typed) && !columns.contains(typed)) {
      return " An alias cannot be used in the SELECT that gives it. Repeat its expression.";
    }
    String field = typed.substring(typed.lastIndexOf('.') + 1);
    List<String> others = columns.stream().filter(name -> !name.equals(field)).toList();
    String meant = Suggestions.didYouMean(field, others);
    if (!meant.isEmpty() || others.isEmpty()) {
      return meant;
    }
    return others.stream()
        .limit(MOST_COLUMNS_LISTED)
        .collect(
            Collectors.joining(
                ", ", " The query can see ", others.size() > MOST_COLUMNS_LISTED ? ", ..." : "."));
  }
}
