package dev.millrace.sql.script;

import dev.millrace.sql.parser.Alteration;
import dev.millrace.sql.parser.LikeClause;
import dev.millrace.sql.parser.LikeClause.Feature;
import dev.millrace.sql.parser.LikeClause.Merging;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Option;
import dev.millrace.sql.parser.TableElement;
import dev.millrace.sql.parser.TableSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives the clauses of one table from another's, for LIKE and ALTER TABLE. */
final class TableEdits {
  private TableEdits() {}

  static TableSyntax like(TableSyntax source, TableSyntax own, LikeClause like) {
    List<TableElement> elements = new ArrayList<>(source.elements());
    elements.removeIf(element -> merging(like, featureOf(element)) == Merging.EXCLUDING);
    List<TableElement> added = new ArrayList<>();
    for (TableElement element : own.elements()) {
      int inherited = indexOf(elements, element);
      if (inherited < 0) {
        added.add(element);
      } else if (merging(like, featureOf(element)) == Merging.OVERWRITING
          && featureOf(elements.get(inherited)) == featureOf(element)) {
        elements.set(inherited, element);
      } else {
        throw element.place().refuse(clash(describe(element), like, featureOf(element)));
      }
    }
    elements.addAll(added);

    List<Option> options = new ArrayList<>(inherited(source.options(), like, Feature.OPTIONS));
    for (Option option : own.options()) {
      if (merging(like, Feature.OPTIONS) == Merging.INCLUDING
          && source.options().stream().anyMatch(other -> other.key().equals(option.key()))) {
        throw option.place().refuse(clash("the option '" + option + "'", like, Feature.OPTIONS));
      }
      options.add(option);
    }
    List<Name> partitionKeys =
        own.partitionKeys().isEmpty()
            ? inherited(source.partitionKeys(), like, Feature.PARTITIONS)
            : own.partitionKeys();
    return new TableSyntax(elements, partitionKeys, options, own.comment());
  }

  static TableSyntax alter(TableSyntax table, Name name, Alteration change) {
    List<Option> options = new ArrayList<>(table.options());
    List<TableElement> elements = new ArrayList<>(table.elements());
    if (change instanceof Alteration.SetOptions set) {
      options.addAll(set.options());
    } else if (change instanceof Alteration.ResetOptions reset) {
      options.removeIf(option -> reset.keys().contains(option.key()));
    } else if (change instanceof Alteration.Put put) {
      put(elements, name, put);
    } else if (change instanceof Alteration.DropColumn drop) {
      elements.remove(columnIndex(elements, name, drop.column()));
    } else if (change instanceof Alteration.DropElement drop) {
      if (!elements.removeIf(drop.kind()::isInstance)) {
        throw drop.place()
            .refuse("'" + name + "' has no such clause to drop. Remove the statement.");
      }
    } else {
      return rename(table, name, (Alteration.RenameColumn) change);
    }
    return table.withElements(elements).withOptions(options);
  }

  /** The index of the element that declares the same column, or is the same kind of clause. */
  static int indexOf(List<TableElement> elements, TableElement wanted) {
    return IntStream.range(0, elements.size())
        .filter(i -> describe(elements.get(i)).equals(describe(wanted)))
        .findFirst()
        .orElse(-1);
  }

  private static void put(List<TableElement> elements, Name table, Alteration.Put put) {
    TableElement element = put.element();
    int index = indexOf(elements, element);
    if (put.replaces() != (index >= 0)) {
      String message =
          put.replaces() ? "'%s' lacks %s. Use ADD." : "'%s' has %s already. Use MODIFY.";
      throw element.place().refuse(message.formatted(table, describe(element)));
    }
    if (put.replaces()) {
      elements.remove(index);
    } else {
      index = elements.size();
    }
    if (put.after() != null) {
      index = columnIndex(elements, table, put.after()) + 1;
    }
    elements.add(put.first() ? 0 : index, element);
  }

  private static TableSyntax rename(TableSyntax table, Name name, Alteration.RenameColumn change) {
    List<TableElement> elements = new ArrayList<>(table.elements());
    int index = columnIndex(elements, name, change.column());
    TableElement old = elements.get(index);
    if (old instanceof TableElement.Physical column) {
      elements.set(
          index, new TableElement.Physical(change.renamed(), column.type(), column.comment()));
    } else if (old instanceof TableElement.Computed column) {
      elements.set(
          index,
          new TableElement.Computed(change.renamed(), column.expression(), column.comment()));
    } else if (old instanceof TableElement.Metadata column) {
      elements.set(
          index,
          new TableElement.Metadata(
              change.renamed(), column.type(), column.key(), column.virtual(), column.comment()));
    }
    elements.replaceAll(
        element ->
            element instanceof TableElement.PrimaryKey key
                ? new TableElement.PrimaryKey(renamed(key.columns(), change), key.place())
                : element);
    return new TableSyntax(
        elements, renamed(table.partitionKeys(), change), table.options(), table.comment());
  }

  private static List<Name> renamed(List<Name> columns, Alteration.RenameColumn change) {
    return columns.stream()
        .map(column -> column.last().equals(change.column().last()) ? change.renamed() : column)
        .toList();
  }

  private static int columnIndex(List<TableElement> elements, Name table, Name column) {
    int index = indexOf(elements, new TableElement.Reference(column));
    if (index < 0) {
      List<String> known =
          elements.stream()
              .filter(TableElement.Named.class::isInstance)
              .map(element -> ((TableElement.Named) element).name().last())
              .toList();
      throw TableResolver.noSuchColumn(column, table, known);
    }
    return index;
  }

  private static <T> List<T> inherited(List<T> entries, LikeClause like, Feature feature) {
    return merging(like, feature) == Merging.EXCLUDING ? List.of() : entries;
  }

  private static Merging merging(LikeClause like, @Nullable Feature feature) {
    return feature == null
        ? Merging.INCLUDING
        : like.merging().getOrDefault(feature, Merging.INCLUDING);
  }

  /** Null for a physical column, which is always inherited. */
  private static @Nullable Feature featureOf(TableElement element) {
    if (element instanceof TableElement.Computed) {
      return Feature.GENERATED;
    }
    if (element instanceof TableElement.Metadata) {
      return Feature.METADATA;
    }
    if (element instanceof TableElement.Watermark) {
      return Feature.WATERMARKS;
    }
    return element instanceof TableElement.PrimaryKey ? Feature.CONSTRAINTS : null;
  }

  private static String describe(TableElement element) {
    if (element instanceof TableElement.Named column) {
      return "the column '" + column.name() + "'";
    }
    return element instanceof TableElement.Watermark ? "a WATERMARK" : "a PRIMARY KEY";
  }

  private static String clash(String what, LikeClause like, @Nullable Feature feature) {
    return "'%s' has %s already. Remove this one%s."
        .formatted(
            like.source(), what, feature == null ? "" : ", or add (EXCLUDING " + feature + ")");
  }
}
