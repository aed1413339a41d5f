package dev.millrace.sql.translate;

import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Digests;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Gives each state its id. Nodes that ask for the same one all get a suffix from what sets them
 * apart, so that the order of a script never decides who gets whose state.
 */
final class StateIds {
  private static final int LONGEST_PART = 80;
  private static final int SUFFIX_DIGITS = 6;
  private static final Pattern TABLE_COLUMN =
      Pattern.compile("(?:[\\p{L}\\p{N}_]++\\.)++([\\p{L}\\p{N}_]+)");

  private final SortedMap<Integer, StateClaim> claims;
  private final Map<Integer, String> ids = new HashMap<>();

  StateIds(SortedMap<Integer, StateClaim> claims, Draft draft) {
    this.claims = claims;
    Map<Integer, String> named = named(draft);
    claims.forEach((node, claim) -> ids.put(node, named.getOrDefault(node, claim.id())));
    List<Integer> unnamed = claims.keySet().stream().filter(n -> !named.containsKey(n)).toList();
    settle(unnamed, node -> ids.get(node) + suffix(rows(claim(node))));
    settle(unnamed, node -> ids.get(node) + suffix(contents(claim(node))));
    // What is left stores the same of the same rows, so it does not matter who gets which.
    Map<String, Integer> seen = new HashMap<>();
    settle(unnamed, node -> ids.get(node) + "~" + seen.merge(of(node), 1, Integer::sum));
  }

  /** Such as {@code totals/aggregate/orders/region+item}. It needs no quotes in a shell. */
  static String derive(String sink, String kind, List<String> tables, List<Column> keys) {
    List<String> parts = new ArrayList<>(List.of(word(sink), word(kind)));
    parts.add(tables.stream().map(StateIds::word).collect(Collectors.joining("+")));
    parts.add(keys.stream().map(StateIds::key).distinct().collect(Collectors.joining("+")));
    return parts.stream()
        .filter(part -> !part.isEmpty())
        .map(part -> Digests.abbreviate(part, LONGEST_PART))
        .collect(Collectors.joining("/"));
  }

  static String word(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}_.-]", "_");
  }

  /** Sums up which rows reach a state. */
  static String rows(StateClaim claim) {
    return Digests.of(claim.input().conditions() + " " + origins(claim));
  }

  /** Sums up what a state holds of its rows. */
  static String contents(StateClaim claim) {
    return Digests.of(claim.declaration().schema() + " " + claim.declaration().rule());
  }

  static List<String> origins(StateClaim claim) {
    return claim.declaration().keys().stream().map(Column::origin).toList();
  }

  String of(int node) {
    return Objects.requireNonNull(ids.get(node));
  }

  /** The other ids that a node has when more, or fewer, nodes ask for the same one. */
  List<String> alternatives(int node) {
    StateClaim claim = claim(node);
    String byRows = claim.id() + suffix(rows(claim));
    return List.of(claim.id(), byRows, byRows + suffix(contents(claim))).stream()
        .filter(id -> !ids.containsValue(id))
        .toList();
  }

  /** A column's own name, or for an expression, that of its first column and a digest. */
  private static String key(Column column) {
    if (column.window() != null) {
      return "window";
    }
    Matcher first = TABLE_COLUMN.matcher(column.origin());
    String name = first.find() ? first.group(1) : "expression";
    return first.matches()
        ? name
        : name + "-" + Digests.of(column.origin()).substring(0, SUFFIX_DIGITS);
  }

  private static String suffix(String digest) {
    return "~" + digest.substring(0, SUFFIX_DIGITS);
  }

  private StateClaim claim(int node) {
    return Objects.requireNonNull(claims.get(node));
  }

  /** A hint reaches all operators of its SELECT, and names the last of them. */
  private Map<Integer, String> named(Draft draft) {
    Map<String, Integer> bearers = new LinkedHashMap<>();
    claims.forEach(
        (node, claim) -> {
          Integer earlier = claim.name() == null ? null : bearers.put(claim.name(), node);
          if (earlier != null && !reads(draft, node, earlier)) {
            throw claim
                .place()
                .refuse(
                    "STATE_NAME('%s') names the state of two operators. Give each its own name."
                        .formatted(claim.name()));
          }
        });
    Map<Integer, String> names = new HashMap<>();
    bearers.forEach((name, node) -> names.put(node, name));
    return names;
  }

  private static boolean reads(Draft draft, int reader, int node) {
    BitSet start = new BitSet();
    start.set(reader);
    return draft.withInputs(start).get(node);
  }

  private void settle(List<Integer> movable, Function<Integer, String> otherId) {
    Map<String, Long> askers =
        ids.values().stream().collect(Collectors.groupingBy(id -> id, Collectors.counting()));
    for (int node : movable) {
      if (askers.getOrDefault(of(node), 0L) > 1) {
        ids.put(node, otherId.apply(node));
      }
    }
  }
}
