package dev.millrace.runtime.log;

import dev.millrace.runtime.control.AssignRequest;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.log.LogEntry.Kind;
import dev.millrace.runtime.storage.Documents;
import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HexFormat;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The numbered log that decides who owns a job and which snapshot is current. Entries are written
 * with create-if-absent, so each number has one winner. It keeps nothing in memory.
 */
public final class JobLog {
  public static final String FOLDER = "log";

  /** Holds an empty file named as the entry under which output was last published. */
  private static final String WITNESSES = "log-witness";

  private static final String KIND = "log-entry";
  private static final int VERSION = 1;
  private static final int DIGITS = 18;
  private static final Pattern NAME = Pattern.compile("\\d{" + DIGITS + "}");
  private static final int KEPT_ENTRIES = 16;

  private final Storage storage;
  private final RandomGenerator random;

  public JobLog(Storage storage, RandomGenerator random) {
    this.storage = storage;
    this.random = random;
  }

  /** The newest entry, or {@link LogEntry#START}. */
  public LogEntry tail() throws IOException {
    long vanished = 0;
    while (true) {
      List<Long> numbers = numbers(FOLDER);
      if (numbers.isEmpty()) {
        return LogEntry.START;
      }
      long newest = numbers.get(numbers.size() - 1);
      try {
        return read(newest);
      } catch (NoSuchFileException trimmed) {
        if (newest == vanished) {
          throw trimmed;
        }
        vanished = newest;
      }
    }
  }

  /**
   * As {@link #tail}, without listing the log. Only for an entry that was the newest a moment ago,
   * since the entries after an older one may have been trimmed.
   */
  public LogEntry tailAfter(LogEntry recent) throws IOException {
    LogEntry newest = recent;
    try {
      while (true) {
        LogEntry next = read(newest.number() + 1);
        if (!next.predecessor().equals(newest.id())) {
          return tail();
        }
        newest = next;
      }
    } catch (NoSuchFileException end) {
      return newest;
    }
  }

  /** Logs an assignment, which fences any coordinator. False if the request does not apply. */
  public boolean assign(String resource, AssignRequest request) throws IOException {
    while (true) {
      LogEntry tail = wholeTail();
      if (!tail.state().accepts(resource, request)) {
        return false;
      }
      JobState next = tail.state().assigned(tail.number() + 1, resource, request, null, newId());
      if (append(tail, Kind.ASSIGN, next) != null) {
        return true;
      }
    }
  }

  /** Gives up the storage. False if another resource owns it. */
  public boolean release(String resource) throws IOException {
    while (true) {
      LogEntry tail = wholeTail();
      if (!resource.equals(tail.state().owner())) {
        return tail.state().owner() == null;
      }
      if (append(tail, Kind.RELEASED, tail.state().released(tail.number() + 1)) != null) {
        return true;
      }
    }
  }

  /** Makes the resource the owner. False if another is, and the nonce has been used. */
  public boolean takeOver(String resource, String nonce) throws IOException {
    while (true) {
      LogEntry tail = wholeTail();
      if (tail.state().tenure().takeOvers().contains(nonce)) {
        return tail.state().mayOwn(resource);
      }
      JobState next = tail.state().takenOver(tail.number() + 1, resource, nonce);
      if (append(tail, Kind.TAKE_OVER, next) != null) {
        return true;
      }
    }
  }

  /**
   * Starts a new lineage, empty or from a snapshot that has been copied into this storage. False if
   * {@code tail} is no longer the newest entry.
   */
  public boolean restore(
      LogEntry tail,
      String resource,
      String key,
      @Nullable SnapshotInfo snapshot,
      boolean published)
      throws IOException {
    JobState next = tail.state().restored(tail.number() + 1, resource, newId(), key, snapshot);
    return append(tail, Kind.RESTORE, published ? next.withOutputPublished() : next) != null;
  }

  /**
   * Logs that the newest snapshot's output has been published while nothing runs. False if {@code
   * tail} is no longer the newest entry.
   */
  public boolean published(LogEntry tail) throws IOException {
    return append(tail, Kind.PUBLISHED, tail.state().withOutputPublished()) != null;
  }

  /** Stands in for a newest entry that is lost, after every number that has been used. */
  public LogEntry inPlaceOfLostTail(long highestClaim) throws IOException {
    long highest = Math.max(highestClaim, Math.max(highest(FOLDER), highest(WITNESSES)));
    return new LogEntry(highest, "", "", Kind.RELEASED, JobState.EMPTY);
  }

  /** Takes the job for a coordinator, fencing any other. Null if its revision is not assigned. */
  public @Nullable Ownership claim(String resource, String revision, String address)
      throws IOException {
    while (true) {
      LogEntry tail = tail();
      if (!tail.state().mayClaim(resource, revision)) {
        requireWhole(tail);
        return null;
      }
      Ownership ownership = claimAfter(tail, resource, address);
      if (ownership != null) {
        return ownership;
      }
    }
  }

  /** Likewise after an entry that allows the claim. Null if that is no longer the newest. */
  public @Nullable Ownership claimAfter(LogEntry tail, String resource, String address)
      throws IOException {
    requireWhole(tail);
    Claim claim = new Claim(tail.number() + 1, address);
    LogEntry entry = append(tail, Kind.CLAIM, tail.state().claimed(claim));
    return entry == null ? null : new Ownership(this, resource, entry);
  }

  /**
   * To be called before output is published under an entry. Without it, a log that has lost its
   * newest entries would look like one that never had them.
   */
  public void witness(LogEntry counted) throws IOException {
    storage.createIfAbsent(path(WITNESSES, counted.number()), out -> {});
  }

  /** Throws if output was published under a later entry than this one, and that entry is gone. */
  public void requireWhole(LogEntry tail) throws IOException {
    long witnessed = highest(WITNESSES);
    // The log may have grown since the caller looked.
    if (witnessed > tail.number() && witnessed > tail().number()) {
      throw Documents.damaged(
          storage.describe(path(FOLDER, witnessed)),
          "the file is missing, and output has been published under it");
    }
  }

  private LogEntry wholeTail() throws IOException {
    LogEntry tail = tail();
    requireWhole(tail);
    return tail;
  }

  /** Returns the new entry, or null if it is not known to count. */
  @Nullable LogEntry append(LogEntry after, Kind kind, JobState state) throws IOException {
    LogEntry entry = new LogEntry(after.number() + 1, newId(), after.id(), kind, state);
    boolean created = Documents.create(storage, path(FOLDER, entry.number()), KIND, VERSION, entry);
    // Not having created it proves nothing: a retried write can lose to its own first try.
    return (created && highest(FOLDER) == entry.number()) || isAncestorOfTail(entry) ? entry : null;
  }

  /** Trimming frees old numbers, so a stale writer can create a file that is not in the log. */
  private boolean isAncestorOfTail(LogEntry entry) throws IOException {
    LogEntry seen = tail();
    try {
      while (seen.number() > entry.number()) {
        LogEntry before = read(seen.number() - 1);
        if (!before.id().equals(seen.predecessor())) {
          return false;
        }
        seen = before;
      }
    } catch (NoSuchFileException trimmed) {
      return false;
    }
    return seen.id().equals(entry.id());
  }

  /** Deletes entries that lie well before one that counts. */
  void trim(LogEntry counted) throws IOException {
    for (long number : numbers(FOLDER)) {
      if (number <= counted.number() - KEPT_ENTRIES) {
        storage.delete(path(FOLDER, number));
      }
    }
    List<Long> witnesses = numbers(WITNESSES);
    for (long number : witnesses.subList(0, Math.max(0, witnesses.size() - 1))) {
      storage.delete(path(WITNESSES, number));
    }
  }

  private long highest(String folder) throws IOException {
    return numbers(folder).stream().reduce(0L, Math::max);
  }

  private List<Long> numbers(String folder) throws IOException {
    return storage.list(folder).stream()
        .filter(NAME.asMatchPredicate())
        .map(Long::valueOf)
        .toList();
  }

  private LogEntry read(long number) throws IOException {
    return Documents.read(storage, path(FOLDER, number), KIND, VERSION, LogEntry.class);
  }

  private static String path(String folder, long number) {
    String digits = Long.toString(number);
    return folder + "/" + "0".repeat(DIGITS - digits.length()) + digits;
  }

  private String newId() {
    return HexFormat.of().toHexDigits(random.nextLong());
  }
}
