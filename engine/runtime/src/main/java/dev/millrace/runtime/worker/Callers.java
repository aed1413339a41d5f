package dev.millrace.runtime.worker;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** The last few processes that have asked for each worker's place, through all claims. */
final class Callers {
  private static final int REMEMBERED = 8;

  private final Map<Integer, Deque<String>> addresses = new HashMap<>();

  /** True only the first time. */
  boolean isNew(int worker, String address) {
    Deque<String> known = addresses.computeIfAbsent(worker, absent -> new ArrayDeque<>());
    boolean isNew = !known.remove(address);
    known.addLast(address);
    if (known.size() > REMEMBERED) {
      known.removeFirst();
    }
    return isNew;
  }
}
