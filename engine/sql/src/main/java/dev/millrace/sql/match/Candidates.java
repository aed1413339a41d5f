package dev.millrace.sql.match;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** A list of candidates, in order of their first rows, that uses its members again. */
final class Candidates {
  private final List<Candidate> members = new ArrayList<>();
  private final int variables;
  private int size;

  Candidates(int variables) {
    this.variables = variables;
  }

  int size() {
    return size;
  }

  Candidate get(int index) {
    return members.get(index);
  }

  /** A new last member, for the caller to fill. */
  Candidate add() {
    if (size == members.size()) {
      members.add(new Candidate(variables));
    }
    return members.get(size++);
  }

  void clear() {
    size = 0;
  }

  void removeIf(Predicate<Candidate> doomed) {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (!doomed.test(members.get(i))) {
        Collections.swap(members, kept++, i);
      }
    }
    size = kept;
  }
}
