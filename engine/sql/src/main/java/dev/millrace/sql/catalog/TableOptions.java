package dev.millrace.sql.catalog;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A table's options, each with the place where it was given.
 *
 * @param values with variables resolved; may hold secrets
 * @param written as the script spells them, with {@code ${env:NAME}} left in
 */
public record TableOptions(
    Map<String, String> values, Map<String, String> written, Map<String, Place> places) {
  public static final TableOptions NONE = new TableOptions(Map.of(), Map.of(), Map.of());

  /** These options, with the given ones added or taking their place. */
  public TableOptions overlaidBy(TableOptions other) {
    return new TableOptions(
        merge(values, other.values), merge(written, other.written), merge(places, other.places));
  }

  <T> T blame(Place table, Supplier<T> step) {
    try {
      return step.get();
    } catch (ScriptException placed) {
      throw placed;
    } catch (RefusedException refusal) {
      Place place =
          refusal instanceof OptionException option
              ? places.getOrDefault(option.key(), table)
              : table;
      throw place.refuse(String.valueOf(refusal.getMessage()));
    }
  }

  private static <V> Map<String, V> merge(Map<String, V> under, Map<String, V> over) {
    Map<String, V> merged = new LinkedHashMap<>(under);
    merged.putAll(over);
    return Collections.unmodifiableMap(merged);
  }

  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
