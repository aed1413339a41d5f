package dev.millrace.runtime.store;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.snapshot.Changes;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one table. Records are appended, and unless they are vacated, their space is not
 * written again during the same call of the operator: a page goes when its last record does, and
 * the table moves the survivors out of sparse pages. A page that a snapshot still reads is copied
 * before it is changed.
 *
 * <p>Once any of the table is in a file, changed records are marked beside their pages, where a
 * snapshot can take all marks away at once.
 */
final class Arena extends Records {
  private static final byte[] NO_PAGE = {};
  private static final int MIN_PAGE_SIZE = 128;
  private static final int BUSY_PAGE_SIZE = 2048;
  private static final int OWN_PAGE_FROM = PAGE_SIZE / 8;
  private static final int MAX_RECORD = 1 << 30;
  private static final int VICTIM_CANDIDATES = 16;
  private static final int BYTES_PER_MARK_WORD = Long.SIZE * Integer.BYTES;

  private final Workspace workspace;

  /** For each page, a bit for each word. Null while every record counts as changed and new. */
  private long @Nullable [][] marks;

  private long marked;
  private long outdatedEntries;
  private long outdatedBytes;

  private int[] liveBytes = new int[2];
  private boolean[] shared = new boolean[2];

  /** Page 0 stays empty. Unused numbers are chained through {@link #liveBytes}. */
  private int pageCount = 1;

  private int firstUnused;
  private int tail;
  private @Nullable Vacancies vacancies;
  private int victimHand;
  private long live;
  private long garbage;
  private long allocated;

  Arena(int fixedBytes, Workspace workspace) {
    super(HEADER + fixedBytes, new byte[][] {NO_PAGE, NO_PAGE}, new int[2]);
    this.workspace = workspace;
  }

  int pageCount() {
    return pageCount;
  }

  long sizeInBytes() {
    return allocated;
  }

  long liveBytes() {
    return live;
  }

  boolean isTracked() {
    return marks != null;
  }

  /** How many records are marked as changed. */
  long marked() {
    return marked;
  }

  /** What the marked changes have outdated in the files. */
  Changes.Size outdated() {
    return new Changes.Size(outdatedEntries, outdatedBytes);
  }

  /** From now on, every record counts as being in a file until it is marked. */
  void track() {
    outdatedEntries = 0;
    outdatedBytes = 0;
    if (marks == null || marked > 0) {
      marks = new long[pages.length][];
      marked = 0;
    }
  }

  /** The pages as they are, without protection from changes. */
  Records directory() {
    return new Records(prefix, Arrays.copyOf(pages, pageCount), Arrays.copyOf(fills, pageCount));
  }

  /**
   * All records or the changed ones, which later changes leave alone for as long as a snapshot is
   * open. Must be followed by {@link #track}.
   */
  ChosenRecords freeze(boolean all) {
    long[][] chosen = all ? null : marks;
    Records frozen = directory();
    for (int page = 1; page < pageCount; page++) {
      if (chosen == null || chosen[page] != null) {
        shared[page] = true;
      } else {
        frozen.pages[page] = NO_PAGE;
      }
    }
    return new ChosenRecords(frozen, chosen);
  }

  void markNew(int address) {
    if (marks != null) {
      mark(marks, address);
    }
  }

  void markEdited(int address) {
    if (marks != null && !isMarked(address)) {
      noteOutdated(address);
      markAsStored(marks, address);
    }
  }

  /** For a record that is about to be edited or removed. */
  void noteOutdated(int address) {
    if (marks != null && !isMarked(address)) {
      noteOutdatedBytes(size(page(address), offset(address)) - prefix);
    }
  }

  void noteOutdatedBytes(int ofOneEntry) {
    outdatedEntries++;
    outdatedBytes += ofOneEntry;
  }

  /** Marks a record as another is marked, which may be in another arena. */
  void markLike(int address, Arena source, int original) {
    if (marks != null && source.isMarked(original)) {
      if (source.isStored(original)) {
        markAsStored(marks, address);
      } else {
        markNew(address);
      }
    }
  }

  /** Whether a file may hold a version of the record. */
  boolean isStored(int address) {
    return marks != null
        && (!isMarked(address) || (Words.getInt(page(address), offset(address)) & STORED) != 0);
  }

  byte[] writable(int address) {
    int page = pageNumber(address);
    if (shared[page]) {
      takeBackFromSnapshots(page);
    }
    return pages[page];
  }

  private void takeBackFromSnapshots(int page) {
    shared[page] = false;
    if (workspace.openSnapshots.get() > 0) {
      workspace.leaveToSnapshots(pages[page].length);
      workspace.grow(pages[page].length);
      pages[page] = pages[page].clone();
    }
  }

  void setField(int address, int field, int value) {
    Words.setInt(writable(address), offset(address) + HEADER + field * Integer.BYTES, value);
  }

  void setStamp(int address, long time) {
    Words.setLong(writable(address), offset(address) + prefix - Long.BYTES, time);
  }

  /** Adds a record that is all zeros but for its lengths. */
  int allocate(int keyLength, int subkeyLength, int valueLength) {
    boolean wide =
        keyLength > MAX_NARROW_KEY
            || subkeyLength > MAX_NARROW_SUBKEY
            || valueLength > MAX_NARROW_VALUE;
    long length =
        (long) prefix + (wide ? WIDE_LENGTHS : 0) + keyLength + subkeyLength + valueLength;
    if (length > MAX_RECORD) {
      throw new MillraceException(
          "One state entry would take "
              + length
              + " bytes, and the limit is 1 GiB."
              + " Spread the data over more keys.");
    }
    int address = reserve(rounded((int) length));
    byte[] page = writable(address);
    int at = offset(address);
    if (wide) {
      Words.setInt(page, at, WIDE);
      Words.setInt(page, at + prefix, keyLength);
      Words.setInt(page, at + prefix + Integer.BYTES, subkeyLength);
      Words.setInt(page, at + prefix + 2 * Integer.BYTES, valueLength);
    } else {
      Words.setInt(page, at, keyLength << KEY_SHIFT | subkeyLength << SUBKEY_SHIFT | valueLength);
    }
    return address;
  }

  /** Changes a value's length if the record can stay where it is. */
  boolean resizeInPlace(int address, int valueLength) {
    byte[] page = writable(address);
    int at = offset(address);
    int header = Words.getInt(page, at);
    int start = valueOffset(page, at);
    int oldLength = valueLength(page, at);
    if (valueLength > (header < 0 ? MAX_RECORD : MAX_NARROW_VALUE)
        || rounded(start - at + valueLength) != rounded(start - at + oldLength)) {
      return false;
    }
    if (header < 0) {
      Words.setInt(page, at + prefix + 2 * Integer.BYTES, valueLength);
    } else {
      Words.setInt(page, at, (header & ~MAX_NARROW_VALUE) | valueLength);
    }
    if (valueLength > oldLength) {
      Arrays.fill(page, start + oldLength, start + valueLength, (byte) 0);
    }
    return true;
  }

  /** Adds a copy of a record, with its value cut or padded to a length. */
  int copy(int address, int valueLength) {
    byte[] source = page(address);
    int from = offset(address);
    int keyLength = keyLength(source, from);
    int subkeyLength = subkeyLength(source, from);
    int kept = keyLength + subkeyLength + Math.min(valueLength, valueLength(source, from));
    int copy = allocate(keyLength, subkeyLength, valueLength);
    byte[] target = page(copy);
    int to = offset(copy);
    System.arraycopy(source, from + HEADER, target, to + HEADER, prefix - HEADER);
    System.arraycopy(source, keyOffset(source, from), target, keyOffset(target, to), kept);
    markLike(copy, this, address);
    return copy;
  }

  void free(int address) {
    int page = pageNumber(address);
    int at = offset(address);
    int size = size(pages[page], at);
    live -= size;
    garbage += size;
    liveBytes[page] -= size;
    if (marks != null && isMarked(address)) {
      marks[page][at / BYTES_PER_MARK_WORD] &= ~bit(address);
      marked--;
    }
    if (liveBytes[page] == 0 && page != tail) {
      release(page);
    } else {
      byte[] bytes = writable(address);
      Words.setInt(bytes, at, Words.getInt(bytes, at) | DEAD);
    }
  }

  /** Offers the space of a record that has just been freed, and of which nobody keeps a view. */
  void vacate(int address) {
    if (fills[pageNumber(address)] > 0) {
      vacancies = vacancies == null ? new Vacancies() : vacancies;
      vacancies.add(address, size(page(address), offset(address)));
    }
  }

  /** For when records are about to move out of a page, or a page goes. */
  void forgetVacancies() {
    if (vacancies != null) {
      vacancies.clear();
    }
  }

  /** Gives up all pages. Reading a record afterwards fails. */
  void retire() {
    for (int page = 1; page < pageCount; page++) {
      workspace.retire(pages[page]);
      pages[page] = NO_PAGE;
    }
  }

  /**
   * Visits all records, and lets go of each page behind them, so that a copy needs no more room.
   */
  void drain(IntConsumer action) {
    for (int page = 1; page < pageCount; page++) {
      for (int at = firstIn(page); at != NONE; at = nextInPage(at)) {
        action.accept(at);
      }
      if (shared[page]) {
        workspace.leaveToSnapshots(pages[page].length);
      }
      allocated -= pages[page].length;
      pages[page] = NO_PAGE;
    }
  }

  /** Whether about a third of the space is dead. */
  boolean isSparse() {
    return garbage > live >>> 1 && garbage > (live >>> 1) + fills[tail];
  }

  /** The sparsest of the next few pages if it is worth emptying, else the empty page 0. */
  int victim() {
    int victim = 0;
    double lowestShare = 0.75;
    for (int seen = 0, step = 0; seen < VICTIM_CANDIDATES && step < pageCount; step++) {
      victimHand = (victimHand + 1) % pageCount;
      if (victimHand != tail && fills[victimHand] > 0) {
        seen++;
        double share = (double) liveBytes[victimHand] / fills[victimHand];
        if (share < lowestShare) {
          lowestShare = share;
          victim = victimHand;
        }
      }
    }
    return victim;
  }

  /** Like {@link #readAhead}, for the marks that an edit looks at. */
  long readMarksAhead(int[] addresses, int count) {
    long sum = 0;
    for (int i = 0; marks != null && i < count; i++) {
      sum += markWord(addresses[i]);
    }
    return sum;
  }

  private boolean isMarked(int address) {
    return (markWord(address) & bit(address)) != 0;
  }

  private long markWord(int address) {
    long[] bits = marks == null ? null : marks[pageNumber(address)];
    return bits == null ? 0 : bits[offset(address) / BYTES_PER_MARK_WORD];
  }

  private void markAsStored(long[][] all, int address) {
    mark(all, address);
    byte[] page = writable(address);
    Words.setInt(page, offset(address), Words.getInt(page, offset(address)) | STORED);
  }

  private void mark(long[][] all, int address) {
    int page = pageNumber(address);
    if (all[page] == null) {
      all[page] = new long[(Math.min(PAGE_SIZE, pages[page].length) - 1) / BYTES_PER_MARK_WORD + 1];
    }
    all[page][offset(address) / BYTES_PER_MARK_WORD] |= bit(address);
    marked++;
  }

  /** An address ends with its word's position in the page. */
  private static long bit(int address) {
    return 1L << address;
  }

  private int reserve(int size) {
    int vacant = vacancies == null ? NONE : vacancies.take(size);
    if (vacant == NONE) {
      return append(size);
    }
    Arrays.fill(writable(vacant), offset(vacant), offset(vacant) + size, (byte) 0);
    liveBytes[pageNumber(vacant)] += size;
    live += size;
    garbage -= size;
    return vacant;
  }

  private int append(int size) {
    int page = tail;
    if (size >= OWN_PAGE_FROM) {
      page = addPage(size);
    } else if (size > pages[tail].length - fills[tail]) {
      page = replaceTail(size);
    }
    int at = fills[page];
    fills[page] = at + size;
    liveBytes[page] += size;
    live += size;
    return address(page, at);
  }

  /** Pages grow with the table, so that a small one stays small. */
  private int replaceTail(int needed) {
    long wanted = Math.max(live / 4, Math.min(BUSY_PAGE_SIZE, 2L * pages[tail].length));
    if (tail != 0 && liveBytes[tail] == 0) {
      release(tail);
    }
    tail = addPage((int) Math.min(PAGE_SIZE, Math.max(wanted, MIN_PAGE_SIZE + 2L * needed)));
    return tail;
  }

  private int addPage(int size) {
    int page = firstUnused;
    if (page != 0) {
      firstUnused = liveBytes[page];
    } else {
      page = pageCount;
      if (page == pages.length) {
        growDirectory();
      }
      pageCount++;
      workspace.crowded |= pageCount == MAX_PAGES - MAX_PAGES / 4;
    }
    pages[page] = workspace.spare.take(size);
    liveBytes[page] = 0;
    shared[page] = false;
    allocated += size;
    workspace.grow(size);
    return page;
  }

  private void growDirectory() {
    if (pageCount == MAX_PAGES) {
      throw new MillraceException(
          "A state table of one subtask is full, at "
              + (allocated >> 20)
              + " MiB."
              + " Raise the parallelism, or set a time to live.");
    }
    pages = Arrays.copyOf(pages, 2 * pageCount);
    fills = Arrays.copyOf(fills, 2 * pageCount);
    liveBytes = Arrays.copyOf(liveBytes, 2 * pageCount);
    shared = Arrays.copyOf(shared, 2 * pageCount);
    marks = marks == null ? null : Arrays.copyOf(marks, 2 * pageCount);
  }

  private void release(int page) {
    forgetVacancies();
    if (shared[page]) {
      workspace.leaveToSnapshots(pages[page].length);
    }
    if (marks != null) {
      marks[page] = null;
    }
    workspace.retire(pages[page]);
    allocated -= pages[page].length;
    garbage -= fills[page];
    pages[page] = NO_PAGE;
    fills[page] = 0;
    liveBytes[page] = firstUnused;
    firstUnused = page;
  }
}
