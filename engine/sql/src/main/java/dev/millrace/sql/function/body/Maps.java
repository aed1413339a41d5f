package dev.millrace.sql.function.body;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Functions of maps and multisets. Where a key repeats, the last value stays. */
public final class Maps {
  private Maps() {}

  public static Map<?, ?> of(@Nullable Object[] keysAndValues) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  public static Map<?, ?> zip(List<?> keys, List<?> values) {
    if (keys.size() != values.size()) {
      throw new ValueException(
          "there are " + keys.size() + " keys but " + values.size() + " values");
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }

  public static long size(Map<?, ?> map) {
    return map.size();
  }

  public static @Nullable Object at(Map<?, ?> map, @Nullable Object key) {
    return key == null ? null : map.get(key);
  }

  public static List<?> keys(Map<?, ?> map) {
    return new ArrayList<>(map.keySet());
  }

  public static List<?> values(Map<?, ?> map) {
    return new ArrayList<>(map.values());
  }

  public static List<?> entries(Map<?, ?> map) {
    return map.entrySet().stream().map(e -> Arrays.asList(e.getKey(), e.getValue())).toList();
  }

  public static Map<?, ?> union(Map<?, ?> first, Map<?, ?> second) {
    Map<@Nullable Object, @Nullable Object> both = new LinkedHashMap<>(first);
    both.putAll(second);
    return both;
  }
}
