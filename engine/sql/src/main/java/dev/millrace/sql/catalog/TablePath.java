package dev.millrace.sql.catalog;

/** The name of a table or view within the one catalog. */
public record TablePath(String database, String name) {
  public static final String CATALOG = "default_catalog";
  public static final String DEFAULT_DATABASE = "default_database";

  /** The bare name in the default database, else {@code database.name}. */
  @Override
  public String toString() {
    return database.equals(DEFAULT_DATABASE) ? name : database + "." + name;
  }
}
