package dev.millrace.runtime.checkpoint;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What becomes of each stored state when a program starts from a snapshot. */
public record StateComparison(List<Item> items) {
  public enum Fate {
    KEPT,
    NEW,
    LOST
  }

  public record Item(String id, String description, Fate fate, String explanation) {}

  public static StateComparison of(Manifest snapshot, JobGraph graph) {
    Map<String, StoredState> stored = new LinkedHashMap<>();
    underCurrentIds(snapshot, graph).forEach(state -> stored.put(state.id(), state));
    List<Item> items = new ArrayList<>();
    for (Node node : graph.nodes()) {
      StateSpec spec = node.state();
      if (spec == null) {
        continue;
      }
      StoredState before = stored.remove(spec.id());
      String retractor =
          items.stream()
              .filter(item -> item.fate == Fate.KEPT)
              .map(Item::id)
              .filter(spec.retractors()::contains)
              .findFirst()
              .orElse(null);
      if (before == null && retractor != null) {
        items.add(
            new Item(
                spec.id(),
                spec.description(),
                Fate.LOST,
                "it would start empty, and '"
                    + retractor
                    + "' would take back rows that it never saw, which can make its results wrong"));
      } else if (before == null) {
        String start =
            node instanceof Node.Read
                ? "it reads from the beginning"
                : "it starts empty, at its sources' current positions";
        items.add(new Item(spec.id(), spec.description(), Fate.NEW, start));
      } else {
        StateSpec.Verdict verdict = spec.check().apply(before.schema());
        Fate fate = verdict.kept() ? Fate.KEPT : Fate.LOST;
        items.add(new Item(spec.id(), spec.description(), fate, explain(verdict, node, before)));
      }
    }
    for (StoredState gone : stored.values()) {
      items.add(new Item(gone.id(), gone.description(), Fate.LOST, "the program no longer has it"));
    }
    return new StateComparison(items);
  }

  private static String explain(StateSpec.Verdict verdict, Node node, StoredState before) {
    String note =
        verdict.kept() && node instanceof Node.Read read
            ? read.source().describeResume(before.splits().stream().map(SplitState::split).toList())
            : "";
    return Stream.of(verdict.explanation(), note)
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining("; "));
  }

  /** A snapshot's states, those that the program knows by another id under that one. */
  public static List<StoredState> underCurrentIds(Manifest snapshot, JobGraph graph) {
    Map<String, StateSpec> unmatched = new LinkedHashMap<>();
    graph.states().forEach(spec -> unmatched.put(spec.id(), spec));
    Set<String> declared = Set.copyOf(unmatched.keySet());
    snapshot.states().forEach(state -> unmatched.remove(state.id()));
    List<StoredState> states = new ArrayList<>();
    for (StoredState state : snapshot.states()) {
      String id =
          unmatched.values().stream()
              .filter(
                  spec -> !declared.contains(state.id()) && spec.recognizes().test(state.schema()))
              .map(StateSpec::id)
              .findFirst()
              .orElse(state.id());
      unmatched.remove(id);
      states.add(state.withId(id));
    }
    List<StoredState> left = states.stream().filter(s -> !declared.contains(s.id())).toList();
    for (StateSpec spec : unmatched.values()) {
      // An edit can change an id's suffix. The state follows only if there is no other reading.
      List<StoredState> fitting = left.stream().filter(state -> fits(state, spec)).toList();
      if (fitting.size() == 1
          && unmatched.values().stream().filter(any -> fits(fitting.get(0), any)).count() == 1) {
        states.set(states.indexOf(fitting.get(0)), fitting.get(0).withId(spec.id()));
      }
    }
    return states;
  }

  private static boolean fits(StoredState state, StateSpec spec) {
    return spec.sharesStem(state.id()) && spec.check().apply(state.schema()).kept();
  }

  /** Throws {@link RefusedException} if output is pending for a sink that the program lacks. */
  public static void requireSinks(List<Piece> pending, JobGraph graph) {
    Set<String> sinks = new HashSet<>();
    for (Node node : graph.nodes()) {
      if (node instanceof Node.Write write) {
        sinks.add(write.id());
      }
    }
    for (Piece piece : pending) {
      if (!sinks.contains(piece.sink())) {
        throw new RefusedException(
            "The snapshot holds output for '"
                + piece.sink()
                + "' that may not have been published, and the program no longer writes there."
                + " Run it once with that sink, then remove it.");
      }
    }
  }

  public Set<String> keptIds() {
    return items.stream()
        .filter(item -> item.fate == Fate.KEPT)
        .map(Item::id)
        .collect(Collectors.toSet());
  }

  /** Throws {@link RefusedException} if state would be lost that the user has not named. */
  public void requireNoLossBeyond(Set<String> discarded) {
    String losses =
        items.stream()
            .filter(item -> item.fate == Fate.LOST && !discarded.contains(item.id))
            .map(item -> "\n  " + item.id + " (" + item.description + "): " + item.explanation)
            .collect(Collectors.joining());
    if (!losses.isEmpty()) {
      throw new RefusedException(
          "This program would lose state:"
              + losses
              + "\nUndo that part of the edit. To lose a state on purpose, list its id in spec.handover.discardState, or after --discard-state.");
    }
  }
}
