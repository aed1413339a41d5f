package dev.millrace.operator.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The user's data. The input is the numbers from 0, and the job copies them to its sink. */
final class Output {
  /**
   * Records {@code from} to before {@code to}, staged by one claim. Publishing it is repeatable.
   */
  record Piece(String lineage, long claim, long from, long to) {}

  /**
   * What a snapshot holds: how far the source has read, and what may still be unpublished.
   *
   * @param id of the program's state; null if there is none yet
   */
  record State(String id, long position, List<Piece> pending) {
    static final State EMPTY = new State(null, 0, List.of());

    State after(String stateId, Piece piece) {
      List<Piece> all = new ArrayList<>(pending);
      all.add(piece);
      return new State(stateId, piece.to(), all);
    }

    State published() {
      return new State(id, position, List.of());
    }
  }

  /** Where each lineage that a restore began starts. */
  final Map<String, Long> origins = new HashMap<>();

  private final Map<String, NavigableMap<Long, Piece>> lineages = new HashMap<>();

  void publish(Piece piece) {
    NavigableMap<Long, Piece> published = published(piece.lineage());
    Map.Entry<Long, Piece> before = published.lowerEntry(piece.to());
    Invariant.NO_RECORD_TWICE.check(
        before == null || before.getValue().equals(piece) || before.getValue().to() <= piece.from(),
        piece);
    published.put(piece.from(), piece);
  }

  /** The first record that this lineage has not published. */
  long publishedUpTo(String lineage) {
    NavigableMap<Long, Piece> published = published(lineage);
    long next = origins.getOrDefault(lineage, 0L);
    while (published.containsKey(next)) {
      next = published.get(next).to();
    }
    return next;
  }

  private NavigableMap<Long, Piece> published(String lineage) {
    return lineages.computeIfAbsent(lineage, key -> new TreeMap<>());
  }
}
