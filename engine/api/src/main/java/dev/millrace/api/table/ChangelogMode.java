package dev.millrace.api.table;

/** The kinds of change in a stream of rows. */
public enum ChangelogMode {
  INSERT_ONLY,
  UPSERT,
  ALL;

  public static ChangelogMode insertOnly() {
    return INSERT_ONLY;
  }

  /** Changes by key, without UPDATE_BEFORE. */
  public static ChangelogMode upsert() {
    return UPSERT;
  }

  public static ChangelogMode all() {
    return ALL;
  }
}
