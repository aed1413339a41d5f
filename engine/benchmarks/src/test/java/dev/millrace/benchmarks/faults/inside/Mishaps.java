package dev.millrace.benchmarks.faults.inside;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the runner has in store for this process's storage. Each mishap is told on standard output
 * when it strikes.
 */
public final class Mishaps {
  public static final String HELD = "held";
  public static final String STRUCK = "struck";

  /** Trouble that lasts for a while. */
  public enum Spell {
    SLOW,
    FULL,
    AWAY
  }

  private static final long SLOW_MILLIS = 150;

  private static @Nullable String trap;
  private static @Nullable CompletableFuture<Boolean> verdict;
  private static @Nullable Spell spell;
  private static long spellMillis;
  private static long spellEnd;

  private Mishaps() {}

  /** Holds the next operation whose description begins so. */
  static synchronized void trap(String description) {
    trap = description;
  }

  static synchronized void release(boolean failing) {
    trap = null;
    if (verdict != null) {
      verdict.complete(failing);
    }
  }

  /** Its time runs from the first operation that it hits. */
  static synchronized void begin(Spell next, long millis) {
    spell = next;
    spellMillis = millis;
  }

  static void pass(String description) throws IOException {
    CompletableFuture<Boolean> held = hold(description);
    if (held != null && held.join()) {
      throw new IOException("injected failure " + description);
    }
    if (description.startsWith("before") && strikes(Spell.SLOW)) {
      try {
        Thread.sleep(SLOW_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
    if (strikes(Spell.AWAY)) {
      throw new IOException("injected outage");
    }
  }

  static synchronized boolean strikes(Spell kind) {
    if (spell != kind) {
      return false;
    }
    if (spellMillis > 0) {
      spellEnd = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(spellMillis);
      spellMillis = 0;
      tell(STRUCK + " " + kind);
    }
    return System.nanoTime() - spellEnd < 0;
  }

  private static synchronized @Nullable CompletableFuture<Boolean> hold(String description) {
    if (trap == null || !description.startsWith(trap)) {
      return null;
    }
    trap = null;
    verdict = new CompletableFuture<>();
    tell(HELD);
    return verdict;
  }

  private static void tell(String line) {
    System.out.println(line);
    System.out.flush();
  }
}
