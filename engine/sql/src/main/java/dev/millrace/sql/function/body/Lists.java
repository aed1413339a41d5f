package dev.millrace.sql.function.body;

import dev.millrace.runtime.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions of arrays and rows, which are lists of boxed values that nobody changes. */
public final class Lists {
  private Lists() {}

  public static List<?> of(@Nullable Object[] members) {
    return Arrays.asList(members.clone());
  }

  public static long size(List<?> array) {
    return array.size();
  }

  public static @Nullable Object at(List<?> array, long position) {
    return position >= 1 && position <= array.size() ? array.get((int) position - 1) : null;
  }

  public static @Nullable Object only(List<?> array) {
    if (array.size() > 1) {
      throw new ValueException("the array has " + array.size() + " elements, not one");
    }
    return at(array, 1);
  }

  public static List<?> append(List<?> array, @Nullable Object element) {
    return concat(array, Collections.singletonList(element));
  }

  public static List<?> prepend(List<?> array, @Nullable Object element) {
    return concat(Collections.singletonList(element), array);
  }

  public static List<?> concat(List<?> first, List<?> second) {
    List<@Nullable Object> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  public static boolean contains(List<?> array, @Nullable Object element) {
    return indexOf(array, element) >= 0;
  }

  public static @Nullable Long position(List<?> array, @Nullable Object element) {
    return element == null ? null : indexOf(array, element) + 1L;
  }

  // Some lists refuse to be asked for a null.
  private static int indexOf(List<?> array, @Nullable Object element) {
    for (int i = 0; i < array.size(); i++) {
      if (same(array.get(i), element)) {
        return i;
      }
    }
    return -1;
  }

  private static boolean same(@Nullable Object left, @Nullable Object right) {
    return Objects.equals(left, right)
        || (left instanceof Double a && right instanceof Double b && Comparisons.equal(a, b));
  }

  public static List<?> remove(List<?> array, @Nullable Object element) {
    return array.stream().filter(member -> !same(member, element)).toList();
  }

  public static List<?> distinct(List<?> array) {
    return new ArrayList<>(new LinkedHashSet<>(array));
  }

  public static List<?> union(List<?> first, List<?> second) {
    return distinct(concat(first, second));
  }

  public static List<?> intersect(List<?> first, List<?> second) {
    Set<?> wanted = new HashSet<>(second);
    return first.stream().filter(wanted::contains).distinct().toList();
  }

  public static List<?> except(List<?> first, List<?> second) {
    Set<?> unwanted = new HashSet<>(second);
    return first.stream().filter(member -> !unwanted.contains(member)).distinct().toList();
  }

  public static List<?> reverse(List<?> array) {
    List<?> reversed = new ArrayList<>(array);
    Collections.reverse(reversed);
    return reversed;
  }

  public static List<?> slice(List<?> array, long start) {
    return slice(array, start, array.size());
  }

  /** Both ends are included. A negative position counts from the end, and 0 means 1. */
  public static List<?> slice(List<?> array, long start, long end) {
    long from = Math.max(1, start < 0 ? array.size() + start + 1 : start);
    long to = Math.min(array.size(), end < 0 ? array.size() + end + 1 : Math.max(1, end));
    return from > to ? List.of() : new ArrayList<>(array.subList((int) from - 1, (int) to));
  }

  public static List<?> sort(List<?> array) {
    return sort(array, true);
  }

  public static List<?> sort(List<?> array, boolean ascending) {
    return sort(array, ascending, /* nullsFirst= */ ascending);
  }

  public static List<?> sort(List<?> array, boolean ascending, boolean nullsFirst) {
    Comparator<Object> values = Lists::compare;
    Comparator<Object> order = ascending ? values : values.reversed();
    return array.stream()
        .sorted(nullsFirst ? Comparator.nullsFirst(order) : Comparator.nullsLast(order))
        .toList();
  }

  public static @Nullable Object min(List<?> array) {
    return array.stream().filter(Objects::nonNull).min(Lists::compare).orElse(null);
  }

  public static @Nullable Object max(List<?> array) {
    return array.stream().filter(Objects::nonNull).max(Lists::compare).orElse(null);
  }

  @SuppressWarnings("unchecked") // The members of an array have one type, and so one class.
  private static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    } else if (left instanceof List<?> first && right instanceof List<?> second) {
      return Arrays.compare(first.toArray(), second.toArray(), Lists::compare);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  public static String join(List<?> array, String separator) {
    return join(remove(array, null), separator, "");
  }

  public static String join(List<?> array, String separator, String forNull) {
    return String.join(
        separator, array.stream().map(member -> Objects.toString(member, forNull)).toList());
  }

  /** With an empty separator, each character is a piece. */
  public static List<?> split(Text text, Text separator) {
    List<Bytes> pieces = new ArrayList<>();
    Text copy = Text.of(text.toBytes());
    for (int from = 0; copy.length > 0 && from <= copy.length; ) {
      int found = separator.length == 0 ? copy.forward(from, 1) : copy.find(separator, from);
      int to = found < 0 ? copy.length : found;
      pieces.add(new Bytes(copy.array, from, to - from));
      from = to == copy.length ? to + 1 : to + separator.length;
    }
    return pieces;
  }
}
