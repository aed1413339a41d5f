package dev.millrace.sql.function.body;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Casts the members of a nested value.
 *
 * @param casts one for the elements, one each for keys and values, or one for each field
 */
public record Members(List<Function<Object, @Nullable Object>> casts) {
  public static List<?> cast(List<?> list, Members members) {
    List<@Nullable Object> result = new ArrayList<>(list.size());
    for (Object member : list) {
      result.add(members.apply(members.casts.size() == 1 ? 0 : result.size(), member));
    }
    return result;
  }

  public static Map<?, ?> cast(Map<?, ?> map, Members members) {
    Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
    map.forEach((key, value) -> result.put(members.apply(0, key), members.apply(1, value)));
    return result;
  }

  /** Writes an array or a row whose members are strings. */
  public static String print(List<?> list, boolean row) {
    return list.stream()
        .map(Members::word)
        .collect(Collectors.joining(", ", row ? "(" : "[", row ? ")" : "]"));
  }

  public static String print(Map<?, ?> map) {
    return map.entrySet().stream()
        .map(entry -> word(entry.getKey()) + "=" + word(entry.getValue()))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private static String word(@Nullable Object member) {
    return Objects.toString(member, "NULL");
  }

  private @Nullable Object apply(int index, @Nullable Object member) {
    return member == null ? null : casts.get(index).apply(member);
  }
}
