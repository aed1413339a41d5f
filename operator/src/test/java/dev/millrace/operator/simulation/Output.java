package dev.millrace.operator.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The user's data. The input is the numbers from 0, and the job copies them to its sink. */
final class Output {
  /**
   * Records {@code from} to before {@code to}, staged by one claim. Publishing it is repeatable.
   */
  record Piece(long claim, long from, long to) {}

  /** What a snapshot holds: how far the source has read, and what may still be unpublished. */
  record State(long position, List<Piece> pending) {
    static final State EMPTY = new State(0, List.of());

    State after(Piece piece) {
      List<Piece> all = new ArrayList<>(pending);
      all.add(piece);
      return new State(piece.to(), all);
    }
  }

  final Map<String, State> snapshots = new HashMap<>();
  private final TreeMap<Long, Piece> published = new TreeMap<>();

  void publish(Piece piece) {
    Map.Entry<Long, Piece> before = published.lowerEntry(piece.to());
    Invariant.NO_RECORD_TWICE.check(
        before == null || before.getValue().equals(piece) || before.getValue().to() <= piece.from(),
        List.of(piece, String.valueOf(before)));
    published.put(piece.from(), piece);
  }

  /** The first record that is not published. */
  long publishedUpTo() {
    long next = 0;
    while (published.containsKey(next)) {
      next = published.get(next).to();
    }
    return next;
  }
}
