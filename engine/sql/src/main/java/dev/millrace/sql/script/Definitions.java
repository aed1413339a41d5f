package dev.millrace.sql.script;

import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogEntry;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.parser.Alteration;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.Statement;
import dev.millrace.sql.parser.Statement.IfExists;
import dev.millrace.sql.parser.Statement.Relation;
import dev.millrace.sql.parser.TableSyntax;
import dev.millrace.sql.type.SqlTypes;
import dev.millrace.sql.validate.QueryCompiler;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

/** Carries out the statements that change the catalog. */
final class Definitions {
  private final Catalog catalog;
  private final Supplier<QueryCompiler> compilers;

  Definitions(Catalog catalog, Supplier<QueryCompiler> compilers) {
    this.catalog = catalog;
    this.compilers = compilers;
  }

  void execute(Statement.Definition statement) {
    if (statement instanceof Statement.CreateTable create) {
      createTable(create);
    } else if (statement instanceof Statement.CreateView create) {
      if (!keeps(create.name(), create.temporary(), create.ifExists())) {
        put(view(create.name(), create.columns(), create.query()), create.temporary());
      }
    } else if (statement instanceof Statement.FunctionDefinition function) {
      FunctionDefinitions.execute(function, catalog, compilers.get().settings());
    } else if (statement instanceof Statement.Drop drop) {
      drop(drop);
    } else if (statement instanceof Statement.Rename rename) {
      rename(rename);
    } else if (statement instanceof Statement.AlterTable alter) {
      alterTable(alter);
    } else if (statement instanceof Statement.AlterView alter) {
      TablePath path = existing(alter.name(), Relation.VIEW).path();
      put(view(alter.name(), List.of(), alter.query()), catalog.isTemporary(path));
    } else if (statement instanceof Statement.CreateDatabase create) {
      createDatabase(create);
    } else if (statement instanceof Statement.DropDatabase drop) {
      dropDatabase(drop);
    } else if (statement instanceof Statement.AlterDatabase alter) {
      catalog.existingDatabase(alter.name());
    } else if (statement instanceof Statement.UseDatabase use) {
      catalog.use(use.name());
    } else {
      Name name = ((Statement.UseCatalog) statement).name();
      Catalog.checkCatalog(name, name.parts());
      catalog.use(new Name(List.of(TablePath.DEFAULT_DATABASE), name.place()));
    }
  }

  /** Whether IF NOT EXISTS keeps an earlier table. Refuses a name that may not be taken. */
  boolean keeps(Statement.CreateTable create) {
    return keeps(create.name(), create.temporary(), create.ifExists());
  }

  CatalogEntry.Table table(Name name, TableSyntax syntax) {
    TableResolver resolver = new TableResolver(catalog.pathOf(name), syntax, compilers.get());
    return new CatalogEntry.Table(resolver.resolve(name.place()), syntax);
  }

  void put(CatalogEntry entry, boolean temporary) {
    catalog.entries(entry.path().database(), temporary).put(entry.path().name(), entry);
  }

  static CatalogEntry checkRelation(CatalogEntry entry, Name name, Relation wanted) {
    if (entry.relation() != wanted) {
      throw name.place()
          .refuse(
              "'%s' is a %s. Write %s in place of %s."
                  .formatted(name, noun(entry), entry.relation(), wanted));
    }
    return entry;
  }

  private boolean keeps(Name name, boolean temporary, IfExists ifExists) {
    TablePath path = catalog.pathOf(name);
    catalog.existingDatabase(new Name(List.of(path.database()), name.place()));
    CatalogEntry earlier = catalog.entries(path.database(), temporary).get(path.name());
    if (earlier != null && ifExists == IfExists.REFUSE) {
      throw name.place()
          .refuse(
              "There is a %s named '%s' already. Choose another name, or DROP it first."
                  .formatted(noun(earlier), name));
    }
    return earlier != null && ifExists == IfExists.KEEP;
  }

  private void createTable(Statement.CreateTable create) {
    if (keeps(create)) {
      return;
    }
    TableSyntax syntax = create.table();
    if (create.like() != null) {
      syntax =
          TableEdits.like(catalog.table(create.like().source()).syntax(), syntax, create.like());
    }
    put(table(create.name(), syntax), create.temporary());
  }

  private CatalogEntry.View view(Name name, List<Name> columns, Fragment query) {
    RelDataType found = compilers.get().rowType(query);
    if (!columns.isEmpty() && columns.size() != found.getFieldCount()) {
      throw name.place()
          .refuse(
              "The view '%s' names %d columns, but its query has %d. Make them match."
                  .formatted(name, columns.size(), found.getFieldCount()));
    }
    List<Name> names =
        columns.isEmpty()
            ? found.getFieldNames().stream().map(n -> new Name(List.of(n), name.place())).toList()
            : columns;
    List<RelDataType> types = found.getFieldList().stream().map(RelDataTypeField::getType).toList();
    return new CatalogEntry.View(
        catalog.pathOf(name),
        SqlTypes.factory().createStructType(types, TableResolver.distinct(names)),
        found.getFieldNames(),
        query,
        catalog.currentDatabase());
  }

  private void drop(Statement.Drop drop) {
    TablePath path = catalog.pathOf(drop.name());
    Map<String, CatalogEntry> entries = catalog.entries(path.database(), drop.temporary());
    boolean hidden = !drop.temporary() && catalog.isTemporary(path);
    if (!hidden && !entries.containsKey(path.name()) && !drop.mustExist()) {
      return;
    }
    existing(drop.name(), drop.relation());
    if (catalog.isTemporary(path) != drop.temporary()) {
      String message =
          hidden
              ? "'%s' is temporary. Write DROP TEMPORARY %s."
              : "'%s' is not temporary. Write DROP %s.";
      throw drop.name().place().refuse(message.formatted(drop.name(), drop.relation()));
    }
    entries.remove(path.name());
  }

  private void rename(Statement.Rename rename) {
    if (!rename.mustExist() && catalog.find(catalog.pathOf(rename.name())) == null) {
      return;
    }
    CatalogEntry entry = existing(rename.name(), rename.relation());
    boolean temporary = catalog.isTemporary(entry.path());
    Name renamed = rename.renamed();
    if (renamed.parts().size() == 1) {
      renamed = new Name(List.of(entry.path().database(), renamed.last()), renamed.place());
    }
    keeps(renamed, temporary, IfExists.REFUSE);
    catalog.entries(entry.path().database(), temporary).remove(entry.path().name());
    put(entry.withPath(catalog.pathOf(renamed)), temporary);
  }

  private void alterTable(Statement.AlterTable alter) {
    TablePath path = catalog.pathOf(alter.name());
    if (!alter.mustExist() && catalog.find(path) == null) {
      return;
    }
    TableSyntax syntax = catalog.table(alter.name()).syntax();
    for (Alteration change : alter.changes()) {
      syntax = TableEdits.alter(syntax, alter.name(), change);
    }
    put(table(alter.name(), syntax), catalog.isTemporary(path));
  }

  private void createDatabase(Statement.CreateDatabase create) {
    String database = catalog.databaseOf(create.name());
    if (!catalog.databases().contains(database)) {
      catalog.addDatabase(database);
    } else if (create.ifExists() != IfExists.KEEP) {
      throw create
          .name()
          .place()
          .refuse("There is a database named '" + database + "' already. Add IF NOT EXISTS.");
    }
  }

  private void dropDatabase(Statement.DropDatabase drop) {
    Name name = drop.name();
    if (!drop.mustExist() && !catalog.databases().contains(catalog.databaseOf(name))) {
      return;
    }
    String database = catalog.existingDatabase(name);
    if (database.equals(catalog.currentDatabase())) {
      throw name.place().refuse("The database '" + database + "' is in use. USE another first.");
    }
    if (!drop.cascade() && !catalog.entries(database).isEmpty()) {
      throw name.place().refuse("The database '" + database + "' is not empty. Add CASCADE.");
    }
    catalog.removeDatabase(database);
  }

  private CatalogEntry existing(Name name, Relation relation) {
    return checkRelation(catalog.get(name), name, relation);
  }

  private static String noun(CatalogEntry entry) {
    return entry.relation().name().toLowerCase(Locale.ROOT);
  }
}
