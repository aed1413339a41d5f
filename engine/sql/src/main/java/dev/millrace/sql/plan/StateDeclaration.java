package dev.millrace.sql.plan;

import dev.millrace.runtime.layout.EntryLayout;
import dev.millrace.runtime.layout.Part;
import dev.millrace.runtime.layout.TableLayout;
import dev.millrace.runtime.state.StateSpec;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An operator's state as its translator knows it. The planner adds the id, and gives the state up
 * by itself when an edit upstream means that retractions would not match it.
 *
 * @param kind a word or two for the id, such as {@code aggregate} or {@code window-join}
 * @param keys the key columns, whose origins go into the id
 * @param schema the layout and meaning of the stored bytes. It speaks of column origins and types,
 *     never of names or positions in the input, which harmless edits change.
 * @param check given such a schema from a snapshot, says whether the state can be kept
 * @param rule whatever, besides the state and the columns' origins, decides which rows the operator
 *     emits, such as a join condition. If it changes, state that holds those rows is given up.
 * @param layout how to show the entries; asked for only when a snapshot is taken
 */
public record StateDeclaration(
    String kind,
    List<Column> keys,
    String description,
    String schema,
    Function<String, StateSpec.Verdict> check,
    String rule,
    Supplier<EntryLayout> layout) {
  /** Ends the operator's part of a stored schema. */
  public static final String END_OF_OWN_SCHEMA = "\n-- plan: ";

  public static StateDeclaration of(
      String kind,
      List<Column> keys,
      String description,
      String schema,
      Function<String, StateSpec.Verdict> check) {
    return new StateDeclaration(
        kind, keys, description, schema, check, "", () -> new EntryLayout(Part.NOTHING, List.of()));
  }

  /** State that is kept only while its schema stays exactly the same. */
  public static StateDeclaration exact(
      String kind, List<Column> keys, String description, String schema) {
    return of(kind, keys, description, schema, StateSpec.exact(kind, description, schema).check());
  }

  public StateDeclaration withRule(String newRule) {
    return new StateDeclaration(kind, keys, description, schema, check, newRule, layout);
  }

  /** Describes the operator's tables, whose keys are the declared ones. */
  public StateDeclaration storing(Supplier<List<TableLayout>> tables) {
    return storing(keys, tables);
  }

  public StateDeclaration storing(List<Column> storedKeys, Supplier<List<TableLayout>> tables) {
    return new StateDeclaration(
        kind,
        keys,
        description,
        schema,
        check,
        rule,
        () -> new EntryLayout(Column.stored(null, storedKeys), tables.get()));
  }

  /** The operator's own part of what {@code StateStore.restoredSchema} returns. */
  public static String ownSchema(String restored) {
    int end = restored.lastIndexOf(END_OF_OWN_SCHEMA);
    return end < 0 ? restored : restored.substring(0, end);
  }
}
