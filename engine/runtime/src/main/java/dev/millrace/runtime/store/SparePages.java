package dev.millrace.runtime.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Full-size pages that an operator's tables have let go of. Using one again spares the collector
 * from copying a new page into the old generation, and from clearing away the old one.
 */
final class SparePages {
  /** An operator may still have views of these. */
  private final List<byte[]> retired = new ArrayList<>();

  private final List<byte[]> free = new ArrayList<>();
  private boolean inDemand;

  long sizeInBytes() {
    return (long) (retired.size() + free.size()) * Records.PAGE_SIZE;
  }

  /** All zeros. */
  byte[] take(int size) {
    if (size != Records.PAGE_SIZE || free.isEmpty()) {
      return new byte[size];
    }
    inDemand = true;
    byte[] page = free.remove(free.size() - 1);
    Arrays.fill(page, (byte) 0);
    return page;
  }

  /** For a page that no snapshot reads. */
  void retire(byte[] page) {
    if (page.length == Records.PAGE_SIZE) {
      retired.add(page);
    }
  }

  /** Between calls of the operator. Pages dwindle away, and faster while none is taken. */
  void recycle() {
    int kept = inDemand ? free.size() - free.size() / 32 : free.size() * 7 / 8;
    free.subList(kept, free.size()).clear();
    inDemand = false;
    free.addAll(retired);
    retired.clear();
  }

  /** Leaves at least so many bytes to the collector, if there are that many. */
  void giveUp(long bytes) {
    long pages = (bytes + Records.PAGE_SIZE - 1) / Records.PAGE_SIZE;
    for (List<byte[]> kept : List.of(retired, free)) {
      int dropped = (int) Math.min(pages, kept.size());
      kept.subList(kept.size() - dropped, kept.size()).clear();
      pages -= dropped;
    }
  }
}
