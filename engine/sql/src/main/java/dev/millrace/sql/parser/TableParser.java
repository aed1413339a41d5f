package dev.millrace.sql.parser;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.parser.LikeClause.Feature;
import dev.millrace.sql.parser.LikeClause.Merging;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of CREATE TABLE and ALTER TABLE. */
final class TableParser {
  private final Cursor cursor;

  TableParser(Cursor cursor) {
    this.cursor = cursor;
  }

  TableSyntax definition() {
    List<TableElement> elements = new ArrayList<>();
    if (cursor.at("(")) {
      cursor.parenthesized(this::element).forEach(elements::addAll);
    }
    String comment = comment();
    if (cursor.at("DISTRIBUTED")) {
      throw cursor
          .place()
          .refuse("DISTRIBUTED is not supported: no connector has buckets. Remove it.");
    }
    List<Name> partitionKeys = List.of();
    if (cursor.accept("PARTITIONED")) {
      cursor.expect("BY");
      partitionKeys = cursor.parenthesized(cursor::name);
    }
    List<Option> options = cursor.accept("WITH") ? options() : List.of();
    if (options.isEmpty() && !cursor.atStatementEnd() && !cursor.at("LIKE") && !cursor.at("AS")) {
      throw cursor.expected("COMMENT", "PARTITIONED", "WITH", "LIKE", "AS", ";");
    }
    return new TableSyntax(elements, partitionKeys, options, comment);
  }

  List<Option> options() {
    return cursor.accept("(", ")") ? List.of() : cursor.parenthesized(this::option);
  }

  @Nullable String comment() {
    return cursor.accept("COMMENT") ? cursor.string() : null;
  }

  LikeClause like() {
    Name source = cursor.qualifiedName();
    Merging all = null;
    Map<Feature, Merging> merging = new EnumMap<>(Feature.class);
    if (cursor.accept("(")) {
      while (!cursor.accept(")")) {
        Merging how = Merging.valueOf(cursor.oneOf("INCLUDING", "EXCLUDING", "OVERWRITING"));
        Stream<String> features = Arrays.stream(Feature.values()).map(Feature::name);
        String what =
            cursor.oneOf(Stream.concat(Stream.of("ALL"), features).toArray(String[]::new));
        if (what.equals("ALL")) {
          all = how;
        } else {
          merging.put(Feature.valueOf(what), how);
        }
      }
    }
    for (Feature feature : Feature.values()) {
      Merging usual = feature == Feature.OPTIONS ? Merging.OVERWRITING : Merging.INCLUDING;
      merging.putIfAbsent(feature, all == null ? usual : all);
    }
    return new LikeClause(source, merging);
  }

  List<Alteration> alterations() {
    return switch (cursor.oneOf("ADD", "MODIFY", "DROP", "RENAME", "SET", "RESET")) {
      case "SET" -> List.of(new Alteration.SetOptions(options()));
      case "RESET" -> List.of(new Alteration.ResetOptions(cursor.parenthesized(cursor::string)));
      case "ADD" -> puts(false);
      case "MODIFY" -> puts(true);
      case "DROP" -> drops();
      default -> {
        Name column = cursor.name();
        cursor.expect("TO");
        yield List.of(new Alteration.RenameColumn(column, cursor.name()));
      }
    };
  }

  private List<Alteration> puts(boolean replaces) {
    return cursor.at("(")
        ? cursor.parenthesized(() -> put(replaces)).stream().flatMap(List::stream).toList()
        : put(replaces);
  }

  private List<Alteration> put(boolean replaces) {
    List<TableElement> elements = element();
    boolean first = cursor.accept("FIRST");
    Name after = cursor.accept("AFTER") ? cursor.name() : null;
    return elements.stream()
        .<Alteration>map(element -> new Alteration.Put(element, replaces, first, after))
        .toList();
  }

  private List<Alteration> drops() {
    Place place = cursor.place();
    if (cursor.accept("WATERMARK")) {
      return List.of(new Alteration.DropElement(TableElement.Watermark.class, place));
    }
    if (constraintName() || cursor.accept("PRIMARY", "KEY")) {
      return List.of(new Alteration.DropElement(TableElement.PrimaryKey.class, place));
    }
    List<Name> names = cursor.at("(") ? cursor.parenthesized(cursor::name) : List.of(cursor.name());
    return names.stream().<Alteration>map(Alteration.DropColumn::new).toList();
  }

  private Option option() {
    Place place = cursor.place();
    String key = cursor.string();
    cursor.expect("=");
    return new Option(key, cursor.string(), place);
  }

  /** One element, or two where a column declares itself the key. */
  private List<TableElement> element() {
    Place place = cursor.place();
    if (cursor.accept("WATERMARK", "FOR")) {
      Name column = cursor.qualifiedName();
      cursor.expect("AS");
      return List.of(new TableElement.Watermark(column, cursor.expression(), place));
    }
    if (atKey()) {
      List<Name> columns = cursor.parenthesized(cursor::name);
      notEnforced();
      return List.of(new TableElement.PrimaryKey(columns, place));
    }
    Name name = cursor.name();
    if (cursor.at(",") || cursor.at(")")) {
      return List.of(new TableElement.Reference(name));
    }
    if (cursor.accept("AS")) {
      return List.of(new TableElement.Computed(name, cursor.expression(), comment()));
    }
    DataType type = new TypeParser(cursor).type();
    if (cursor.accept("METADATA")) {
      String key = cursor.accept("FROM") ? cursor.string() : name.last();
      boolean virtual = cursor.accept("VIRTUAL");
      return List.of(new TableElement.Metadata(name, type, key, virtual, comment()));
    }
    if (!atKey()) {
      return List.of(new TableElement.Physical(name, type, comment()));
    }
    notEnforced();
    return List.of(
        new TableElement.Physical(name, type, comment()),
        new TableElement.PrimaryKey(List.of(name), place));
  }

  /** Reads {@code [CONSTRAINT name] PRIMARY KEY} if it comes next. */
  private boolean atKey() {
    boolean named = constraintName();
    if (cursor.at("UNIQUE")) {
      throw cursor.place().refuse("UNIQUE is not supported. Use PRIMARY KEY ... NOT ENFORCED.");
    }
    if (!named && !cursor.at("PRIMARY")) {
      return false;
    }
    cursor.expect("PRIMARY", "KEY");
    return true;
  }

  private boolean constraintName() {
    if (!cursor.accept("CONSTRAINT")) {
      return false;
    }
    cursor.name();
    return true;
  }

  private void notEnforced() {
    if (!cursor.accept("NOT", "ENFORCED")) {
      throw cursor
          .place()
          .refuse("A primary key is trusted, not checked. Write NOT ENFORCED after it.");
    }
  }
}
