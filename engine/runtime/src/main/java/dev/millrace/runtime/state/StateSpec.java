package dev.millrace.runtime.state;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Declares an operator's state, so that a program can be compared with a snapshot before it runs.
 *
 * @param id stays the same across edits that leave the state's meaning alone. States that would
 *     share an id are told apart by what follows a {@code ~}.
 * @param description what the state is, in the user's terms
 * @param schema the layout and meaning of the stored bytes; never holds a secret
 * @param check given the stored schema, says whether the state can be kept
 * @param recognizes given a schema that is stored under an id which the program lacks, says whether
 *     that is this very state
 * @param retractors the ids of the states upstream that take back rows which this one holds
 * @param layout gives the text of an {@code EntryLayout}, or empty text
 */
public record StateSpec(
    String id,
    String description,
    String schema,
    Function<String, Verdict> check,
    Predicate<String> recognizes,
    List<String> retractors,
    Supplier<String> layout) {
  public StateSpec(String id, String description, String schema, Function<String, Verdict> check) {
    this(id, description, schema, check, stored -> false, List.of(), () -> "");
  }

  /** Whether the other id is this one, but for what follows a {@code ~}. */
  public boolean sharesStem(String otherId) {
    return id.split("~", 2)[0].equals(otherId.split("~", 2)[0]);
  }

  /** The explanation tells the user what the edit means; it is empty if nothing changed. */
  public record Verdict(boolean kept, String explanation) {
    public static final Verdict UNCHANGED = new Verdict(true, "");
  }

  /** State that is kept only while its schema stays exactly the same. */
  public static StateSpec exact(String id, String description, String schema) {
    return new StateSpec(
        id,
        description,
        schema,
        stored ->
            stored.equals(schema)
                ? Verdict.UNCHANGED
                : new Verdict(false, "it was stored as " + stored + " and is now " + schema));
  }
}
