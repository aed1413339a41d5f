package dev.millrace.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement of a script. */
public sealed interface Statement {
  /** What DROP, ALTER and SHOW CREATE work on. */
  enum Relation {
    TABLE,
    VIEW
  }

  /** What CREATE does when the name is taken. */
  enum IfExists {
    REFUSE,
    KEEP,
    REPLACE
  }

  /** Changes the catalog. */
  sealed interface Definition extends Statement {}

  /** Prints an answer. */
  sealed interface Question extends Statement {}

  /** Adds to the job. */
  sealed interface Flow extends Statement {
    Fragment query();
  }

  record SetOption(Option option) implements Statement {}

  /** Without a key, resets all. */
  record ResetOption(@Nullable String key, Place place) implements Statement {}

  record CreateDatabase(Name name, IfExists ifExists) implements Definition {}

  record DropDatabase(Name name, boolean mustExist, boolean cascade) implements Definition {}

  /** Changes the user's functions. */
  sealed interface FunctionDefinition extends Definition {}

  record CreateFunction(
      Name name,
      boolean temporary,
      boolean system,
      IfExists ifExists,
      String className,
      List<String> jars)
      implements FunctionDefinition {}

  record DropFunction(Name name, boolean temporary, boolean system, boolean mustExist)
      implements FunctionDefinition {}

  record AddJar(String path) implements FunctionDefinition {}

  /** A database's properties mean nothing to a job, so they are not kept. */
  record AlterDatabase(Name name) implements Definition {}

  record UseDatabase(Name name) implements Definition {}

  record UseCatalog(Name name) implements Definition {}

  record CreateTable(
      Name name, boolean temporary, IfExists ifExists, TableSyntax table, @Nullable LikeClause like)
      implements Definition {}

  record CreateView(
      Name name, boolean temporary, IfExists ifExists, List<Name> columns, Fragment query)
      implements Definition {}

  record Drop(Relation relation, Name name, boolean temporary, boolean mustExist)
      implements Definition {}

  record Rename(Relation relation, Name name, boolean mustExist, Name renamed)
      implements Definition {}

  record AlterTable(Name name, boolean mustExist, List<Alteration> changes) implements Definition {}

  record AlterView(Name name, Fragment query) implements Definition {}

  /** The empty {@code columns} stand for all of the table's. */
  record InsertInto(
      Name table,
      List<Option> hints,
      List<StaticPartition> partition,
      List<Name> columns,
      Fragment query,
      OnConflict onConflict)
      implements Flow {}

  record StaticPartition(Name column, Fragment value) {}

  record CreateTableAs(CreateTable create, Fragment query) implements Flow {}

  record Select(Fragment query) implements Flow {}

  record StatementSet(List<InsertInto> inserts) implements Statement {}

  record Explain(List<? extends Flow> flows) implements Statement {}

  /** What SHOW can list. */
  enum Listing {
    CATALOGS,
    CURRENT_CATALOG,
    DATABASES,
    CURRENT_DATABASE,
    TABLES,
    VIEWS,
    COLUMNS,
    FUNCTIONS,
    USER_FUNCTIONS,
    OPTIONS
  }

  /** {@code owner} is the database or table whose members are listed. */
  record Show(Listing listing, @Nullable Name owner, @Nullable NameFilter filter)
      implements Question {}

  /** {@code [NOT] LIKE} or {@code ILIKE}. */
  record NameFilter(String pattern, boolean negated, boolean anyCase) {}

  record ShowCreate(Relation relation, Name name) implements Question {}
}
