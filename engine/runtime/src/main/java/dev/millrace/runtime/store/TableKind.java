package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import java.util.function.IntConsumer;

/**
 * The kinds of table, and how each chains the records of one key. One record of each chain, its
 * anchor, is the one that the table's index finds. State files hold these names.
 */
public enum TableKind {
  VALUES(0),
  MAPS(2) {
    @Override
    boolean isAnchor(Records records, int address) {
      return records.field(address, LinkedMaps.PREVIOUS) < 0;
    }

    @Override
    int next(Records records, int address) {
      return Math.max(NONE, records.field(address, LinkedMaps.NEXT));
    }
  },
  SORTED_MAPS(4) {
    @Override
    boolean isAnchor(Records records, int address) {
      return records.field(address, TreeMaps.PARENT) < 0;
    }

    @Override
    int first(Records records, int anchor) {
      return TreeMaps.outermost(records, anchor, TreeMaps.LEFT);
    }

    @Override
    int next(Records records, int address) {
      return TreeMaps.neighbour(records, address, TreeMaps.RIGHT);
    }
  },
  TIMERS(0);

  /** How many link fields a record has. */
  final int links;

  TableKind(int links) {
    this.links = links;
  }

  boolean isAnchor(Records records, int address) {
    return true;
  }

  int first(Records records, int anchor) {
    return anchor;
  }

  int next(Records records, int address) {
    return NONE;
  }

  /** Visits the anchors in the order in which they lie in memory. */
  final void forEachAnchor(Records records, IntConsumer action) {
    for (int page = 1; page < records.fills.length; page++) {
      for (int at = records.firstIn(page); at != NONE; at = records.nextInPage(at)) {
        if (isAnchor(records, at)) {
          action.accept(at);
        }
      }
    }
  }
}
