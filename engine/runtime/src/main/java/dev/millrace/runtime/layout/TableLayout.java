package dev.millrace.runtime.layout;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What the entries of one table of an operator's state hold.
 *
 * @param name of the table in the state store
 * @param slice what the number of a slice means; null if it means nothing to the user
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TableLayout(String name, @Nullable Slice slice, Part subkey, Part value) {
  /**
   * A slice's number as the end of a stretch of time.
   *
   * @param end names the stretch, and gives the type of its bounds
   * @param toEnd what to add to the number
   * @param width 0 if the end does not tell the start
   */
  public record Slice(Part end, long toEnd, long width) {
    public static Slice ofWallTime(String name, long width) {
      return new Slice(Part.wallTime(Part.Form.NOTHING, name), 0, width);
    }
  }

  public static TableLayout values(String name, Part value) {
    return maps(name, Part.NOTHING, value);
  }

  public static TableLayout maps(String name, Part subkey, Part value) {
    return new TableLayout(name, null, subkey, value);
  }

  public static TableLayout timers(String name) {
    return maps(name, Part.group(Part.instant(Part.Form.ORDERED, "time")), Part.NOTHING);
  }

  public TableLayout in(Slice slices) {
    return new TableLayout(name, slices, subkey, value);
  }
}
