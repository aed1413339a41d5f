package dev.millrace.runtime.util;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds the name that a user probably meant. */
public final class Suggestions {
  private static final int MAX_LENGTH = 200;

  private Suggestions() {}

  /** A sentence with a space before it, such as " Did you mean 'path'?", or nothing. */
  public static String didYouMean(String typed, Collection<String> known) {
    if (typed.length() > MAX_LENGTH) {
      return "";
    }
    int tolerance = Math.max(1, Math.min(4, (typed.length() + 1) / 3));
    return known.stream()
        .filter(name -> distance(typed, name) <= tolerance)
        .min(Comparator.<String>comparingInt(name -> distance(typed, name)).thenComparing(n -> n))
        .map(name -> " Did you mean '" + name + "'?")
        .orElse("");
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours, ignoring case. */
  private static int distance(String typed, String name) {
    String a = typed.toLowerCase(Locale.ROOT);
    String b = name.toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
