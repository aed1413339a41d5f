package dev.millrace.sql.script;

import dev.millrace.runtime.row.Field;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogEntry;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.Column;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.catalog.Watermark;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Secrets;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.parser.Statement.NameFilter;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers SHOW and DESCRIBE. */
final class Answers {
  private static final List<String> COLUMN_TITLES =
      List.of("name", "type", "null", "key", "extras", "watermark", "comment");

  private final Catalog catalog;
  private final Settings settings;

  Answers(Catalog catalog, Settings settings) {
    this.catalog = catalog;
    this.settings = settings;
  }

  String to(Statement.Question question) {
    if (question instanceof Statement.ShowCreate show) {
      CatalogEntry entry =
          Definitions.checkRelation(catalog.get(show.name()), show.name(), show.relation());
      String text = CreateStatements.of(entry, catalog.isTemporary(entry.path()));
      return Tableau.of(List.of("result"), List.of(List.of(text)));
    }
    Statement.Show show = (Statement.Show) question;
    Predicate<String> wanted = matcher(show.filter());
    return switch (show.listing()) {
      case CATALOGS -> names("catalog", List.of(TablePath.CATALOG), wanted);
      case CURRENT_CATALOG -> names("current catalog", List.of(TablePath.CATALOG), wanted);
      case DATABASES -> names("database", catalog.databases(), wanted);
      case CURRENT_DATABASE ->
          names("current database", List.of(catalog.currentDatabase()), wanted);
      case TABLES -> names("table", entries(show.owner(), entry -> true), wanted);
      case VIEWS ->
          names("view", entries(show.owner(), CatalogEntry.View.class::isInstance), wanted);
      case FUNCTIONS ->
          names(
              "function",
              Stream.concat(FunctionTable.names().stream(), catalog.functions().names().stream())
                  .toList(),
              wanted);
      case USER_FUNCTIONS -> names("function", catalog.functions().names(), wanted);
      case COLUMNS -> columns(catalog.get(Objects.requireNonNull(show.owner())), wanted);
      case OPTIONS ->
          Tableau.of(
              List.of("key", "value"),
              new TreeMap<>(settings.values())
                  .entrySet().stream()
                      .map(e -> List.of(e.getKey(), Secrets.shown(e.getKey(), e.getValue())))
                      .toList());
    };
  }

  private List<String> entries(@Nullable Name owner, Predicate<CatalogEntry> wanted) {
    String database = owner == null ? catalog.currentDatabase() : catalog.existingDatabase(owner);
    return catalog.entries(database).values().stream()
        .filter(wanted)
        .map(entry -> entry.path().name())
        .toList();
  }

  private static String names(String kind, Collection<String> names, Predicate<String> wanted) {
    return Tableau.of(
        List.of(kind + " name"), names.stream().filter(wanted).map(List::of).toList());
  }

  private static String columns(CatalogEntry entry, Predicate<String> wanted) {
    List<List<String>> rows = new ArrayList<>();
    if (entry instanceof CatalogEntry.Table table) {
      table.table().columns().forEach(column -> rows.add(describe(table.table(), column)));
    } else {
      for (Field field : SqlTypes.fields(((CatalogEntry.View) entry).rowType())) {
        rows.add(row(field, "", "", "", "", ""));
      }
    }
    int comment = COLUMN_TITLES.size() - 1;
    boolean commented = rows.stream().anyMatch(row -> !row.get(comment).isEmpty());
    rows.removeIf(row -> !wanted.test(row.get(0)));
    return Tableau.of(commented ? COLUMN_TITLES : COLUMN_TITLES.subList(0, comment), rows);
  }

  private static List<String> describe(CatalogTable table, Column column) {
    Watermark watermark = table.watermark();
    String attribute = TableResolver.isProcessingTime(column) ? " *PROCTIME*" : "";
    String strategy = "";
    if (watermark != null && table.columns().get(watermark.column()).equals(column)) {
      attribute = " *ROWTIME*";
      strategy = watermark.sql();
    }
    List<String> key = table.primaryKey();
    return row(
        new Field(column.name(), column.type()),
        attribute,
        key.contains(column.name()) ? "PRI(" + String.join(", ", key) + ")" : "",
        CreateStatements.extras(column),
        strategy,
        Objects.requireNonNullElse(column.comment(), ""));
  }

  private static List<String> row(
      Field field, String attribute, String key, String extras, String watermark, String comment) {
    String type = field.type().withNullable(true) + attribute;
    String nullable = field.type().nullable() ? "TRUE" : "FALSE";
    return List.of(field.name(), type, nullable, key, extras, watermark, comment);
  }

  private static Predicate<String> matcher(@Nullable NameFilter filter) {
    if (filter == null) {
      return name -> true;
    }
    StringBuilder regex = new StringBuilder();
    for (char sign : filter.pattern().replaceAll("%+", "%").toCharArray()) {
      regex.append(sign == '%' ? ".*" : sign == '_' ? "." : Pattern.quote(String.valueOf(sign)));
    }
    Pattern pattern =
        Pattern.compile(regex.toString(), filter.anyCase() ? Pattern.CASE_INSENSITIVE : 0);
    return name -> pattern.matcher(name).matches() != filter.negated();
  }
}
