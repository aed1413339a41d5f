package dev.millrace.runtime.page;

import java.util.ArrayList;
import java.util.List;

/** The last things that went wrong in this process, for the live view. */
public final class RecentErrors {
  private static final int KEPT = 10;
  private static final int LONGEST_MESSAGE = 4000;

  /** A message, when it last came in epoch milliseconds, and how often it has. */
  public record Entry(long time, String message, int count) {}

  private final List<Entry> entries = new ArrayList<>();

  public synchronized void add(String text) {
    String message = text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    int before =
        entries.stream().filter(it -> it.message.equals(message)).mapToInt(Entry::count).sum();
    entries.removeIf(it -> it.message.equals(message));
    entries.add(0, new Entry(System.currentTimeMillis(), message, before + 1));
    entries.subList(Math.min(KEPT, entries.size()), entries.size()).clear();
  }

  synchronized List<Entry> newestFirst() {
    return List.copyOf(entries);
  }
}
