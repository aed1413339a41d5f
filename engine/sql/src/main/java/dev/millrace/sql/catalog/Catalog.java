package dev.millrace.sql.catalog;

import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.parser.Name;
import dev.millrace.sql.parser.ScriptException;
import dev.millrace.sql.udf.UserFunctions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The databases, tables and views of one script. A temporary entry hides a permanent one. */
public final class Catalog {
  private record Database(
      Map<String, CatalogEntry> permanent, Map<String, CatalogEntry> temporary) {}

  private final Map<String, Database> databases = new TreeMap<>();
  private final UserFunctions functions = new UserFunctions(this::currentDatabase);
  private String current = TablePath.DEFAULT_DATABASE;

  public Catalog() {
    addDatabase(current);
  }

  public UserFunctions functions() {
    return functions;
  }

  public String currentDatabase() {
    return current;
  }

  public Collection<String> databases() {
    return List.copyOf(databases.keySet());
  }

  public void use(Name database) {
    current = existingDatabase(database);
  }

  public void addDatabase(String name) {
    databases.put(name, new Database(new TreeMap<>(), new TreeMap<>()));
  }

  public void removeDatabase(String name) {
    databases.remove(name);
    functions.dropDatabase(name);
  }

  /** What is visible in a database, by name. */
  public SortedMap<String, CatalogEntry> entries(String database) {
    SortedMap<String, CatalogEntry> visible = new TreeMap<>(entries(database, false));
    visible.putAll(entries(database, true));
    return visible;
  }

  /** The temporary or the permanent entries of a database, open to change. */
  public Map<String, CatalogEntry> entries(String database, boolean temporary) {
    Database found = databases.get(database);
    if (found == null) {
      return new TreeMap<>();
    }
    return temporary ? found.temporary() : found.permanent();
  }

  public boolean isTemporary(TablePath path) {
    return entries(path.database(), true).containsKey(path.name());
  }

  public @Nullable CatalogEntry find(TablePath path) {
    return entries(path.database(), isTemporary(path)).get(path.name());
  }

  /** Refuses a name that stands for nothing. */
  public CatalogEntry get(Name name) {
    CatalogEntry entry = find(pathOf(name));
    if (entry == null) {
      throw missing(name, current);
    }
    return entry;
  }

  /** Refuses a name that stands for no table. */
  public CatalogEntry.Table table(Name name) {
    if (get(name) instanceof CatalogEntry.Table table) {
      return table;
    }
    throw name.place().refuse("'" + name + "' is a view. Name a table here.");
  }

  /** Completes a table's name. Its database need not exist. */
  public TablePath pathOf(Name name) {
    return pathOf(name, current);
  }

  /** The database that a name of one or two parts stands for. It need not exist. */
  public String databaseOf(Name name) {
    checkCatalog(name, name.parts().subList(0, name.parts().size() - 1));
    return name.last();
  }

  public String existingDatabase(Name name) {
    String database = databaseOf(name);
    if (!databases.containsKey(database)) {
      throw name.place()
          .refuse(
              "There is no database named '"
                  + database
                  + "'."
                  + mend(database, databases(), "Create it with CREATE DATABASE."));
    }
    return database;
  }

  /** The refusal of a name that was not found while the given database was in use. */
  public ScriptException missing(Name name, String inUse) {
    TablePath path = pathOf(name, inUse);
    existingDatabase(new Name(List.of(path.database()), name.place()));
    String otherwise =
        databases.keySet().stream()
            .filter(database -> find(new TablePath(database, path.name())) != null)
            .findFirst()
            .map(database -> "Did you mean '" + database + "." + path.name() + "'?")
            .orElse("Create it before this statement.");
    return name.place()
        .refuse(
            "There is no table or view named '"
                + name
                + "'."
                + mend(path.name(), entries(path.database()).keySet(), otherwise));
  }

  /** Refuses any catalog but the one that there is; {@code parts} may be empty. */
  public static void checkCatalog(Name name, List<String> parts) {
    if (!parts.isEmpty() && !parts.equals(List.of(TablePath.CATALOG))) {
      throw name.place()
          .refuse(
              "There is no catalog named '%s'. The only one is %s."
                  .formatted(String.join(".", parts), TablePath.CATALOG));
    }
  }

  private static TablePath pathOf(Name name, String inUse) {
    int parts = name.parts().size();
    checkCatalog(name, name.parts().subList(0, Math.max(0, parts - 2)));
    return new TablePath(parts > 1 ? name.parts().get(parts - 2) : inUse, name.last());
  }

  private static String mend(String typed, Collection<String> known, String otherwise) {
    String meant = Suggestions.didYouMean(typed, known);
    return meant.isEmpty() ? " " + otherwise : meant;
  }
}
