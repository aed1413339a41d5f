package dev.millrace.sql.function.body;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers patterns and formats that come from a column, since they usually repeat. */
public final class Recent<T> implements Scratch {
  private static final int CAPACITY = 64;

  private final Map<Text, @Nullable T> prepared = new HashMap<>();

  public @Nullable T find(Text source, Function<String, @Nullable T> prepare) {
    T known = prepared.get(source);
    if (known != null || prepared.containsKey(source)) {
      return known;
    }
    if (prepared.size() == CAPACITY) {
      prepared.clear();
    }
    T made = prepare.apply(source.toString());
    prepared.put(Text.of(source.toBytes()), made);
    return made;
  }
}
