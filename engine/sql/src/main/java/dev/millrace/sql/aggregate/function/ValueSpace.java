package dev.millrace.sql.aggregate.function;

import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.MapTable;
import dev.millrace.runtime.state.Slices;
import dev.millrace.runtime.state.StateStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Where aggregates keep data for each single value, such as the set behind a DISTINCT. It decides
 * what a group's scope means.
 */
public final class ValueSpace {
  private final BiFunction<String, Boolean, ValueShelf> opener;
  private final Map<String, ValueShelf> byName = new LinkedHashMap<>();
  private final List<ValueShelf> shelves = new ArrayList<>();

  private ValueSpace(BiFunction<String, Boolean, ValueShelf> opener) {
    this.opener = opener;
  }

  /** For {@linkplain Aggregates#isCombinable combinable} aggregates, which store no values. */
  public static ValueSpace none() {
    return new ValueSpace(
        (name, sorted) -> {
          throw new IllegalStateException(name + " needs a state store");
        });
  }

  /** One group for each key; scopes are ignored. */
  public static ValueSpace perKey(StateStore store, long ttlMillis) {
    return new ValueSpace(
        (name, sorted) -> {
          MapTable table = sorted ? store.sortedMaps(name, ttlMillis) : store.maps(name, ttlMillis);
          return new ValueShelf(name, table, null, false);
        });
  }

  /** Any number of groups for each key, told apart by scope and freed one by one. */
  public static ValueSpace perScope(StateStore store, long ttlMillis) {
    return new ValueSpace(
        (name, sorted) -> new ValueShelf(name, store.sortedMaps(name, ttlMillis), null, true));
  }

  /** A scope is a slice of time, whose groups are freed together. */
  public static ValueSpace perSlice(StateStore store, String spaceName) {
    return new ValueSpace(
        (name, sorted) -> {
          String table = spaceName + ": " + name;
          Slices<? extends MapTable> slices =
              sorted ? store.sortedSlices(table) : store.mapSlices(table);
          return new ValueShelf(name, null, slices, false);
        });
  }

  /** Frees the values of every slice up to and including this one. */
  public void dropThrough(long slice) {
    shelves.forEach(shelf -> shelf.dropThrough(slice));
  }

  /** Frees the values of one group. */
  public void remove(Key key, long scope) {
    for (int i = 0; i < shelves.size(); i++) {
      shelves.get(i).at(key, scope).removeAll();
    }
  }

  ValueShelf shelf(String name, boolean sorted) {
    ValueShelf shelf = byName.get(name);
    if (shelf == null) {
      shelf = opener.apply(name, sorted);
      byName.put(name, shelf);
      shelves.add(shelf);
    }
    return shelf;
  }
}
