package dev.millrace.runtime.store;

import static dev.millrace.runtime.store.Records.NONE;

import dev.millrace.runtime.state.Key;
import dev.millrace.runtime.state.Keys;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Keeps each key's records in a treap: a search tree by subkey that is a heap by random priority.
 * Its ends, where streams add and remove, are shallow. The root's PARENT is the negated count.
 */
final class TreeMaps extends Maps {
  private static final int LEFT = 0;
  private static final int RIGHT = 1;
  private static final int PARENT = 2;
  private static final int PRIORITY = 3;

  private int direction = RIGHT;

  // Where the last search ended, and so where a new record goes.
  private int soughtRoot;
  private int soughtParent;
  private int soughtSide;

  /** Keeps the compiler from dropping the reads of {@link #touchPaths}. */
  @SuppressWarnings("unused")
  private int touched;

  TreeMaps(boolean stamped, Workspace workspace) {
    super(PRIORITY + 1, stamped, workspace);
  }

  private static int outermost(Records records, int subtree, int side) {
    int node = subtree;
    for (int child = records.field(node, side); child != NONE; child = records.field(node, side)) {
      node = child;
    }
    return node;
  }

  /** The next record in order towards a side, or NONE. */
  private static int neighbour(Records records, int address, int side) {
    int child = records.field(address, side);
    if (child != NONE) {
      return outermost(records, child, opposite(side));
    }
    int node = address;
    int parent = records.field(node, PARENT);
    while (parent > 0 && records.field(parent, side) == node) {
      node = parent;
      parent = records.field(node, PARENT);
    }
    return Math.max(NONE, parent);
  }

  @Override
  void scan(Key key) {
    scanFromEnd(key, false);
  }

  @Override
  void startScanOfAll() {
    direction = RIGHT;
    super.startScanOfAll();
  }

  void scanFromEnd(Key key, boolean backward) {
    begin();
    direction = backward ? LEFT : RIGHT;
    int root = index.findKey(arena, key);
    startScan(root == NONE ? NONE : outermost(arena, root, opposite(direction)));
  }

  void scanFrom(Key key, byte[] subkey, int offset, int length, boolean backward) {
    begin();
    direction = backward ? LEFT : RIGHT;
    probe.setSubkey(subkey, offset, length);
    int first = find(key);
    if (first == NONE && soughtRoot != NONE) {
      first = soughtSide == direction ? neighbour(arena, soughtParent, direction) : soughtParent;
    }
    startScan(first);
  }

  /** Goes down to many entries a level at a time, so that the cache misses of a level overlap. */
  void touchPaths(Keys keys, Keys subkeys) {
    index.touch(arena, keys.hashes(), 0, keys.size());
    int[] nodes = new int[keys.size()];
    int[] paths = new int[keys.size()];
    int open = 0;
    for (int path = 0; path < keys.size(); path++) {
      paths[open] = path;
      nodes[open] = index.findKey(arena, keys.get(path));
      open += nodes[open] == NONE ? 0 : 1;
    }
    while (open > 0) {
      touched += arena.readAhead(nodes, open, Records.CACHE_LINE / 2);
      open = descend(subkeys, paths, nodes, open);
    }
  }

  /** Returns how many paths go on. One that has met its entry goes on to that entry's neighbour. */
  private int descend(Keys subkeys, int[] paths, int[] nodes, int count) {
    int open = 0;
    for (int i = 0; i < count; i++) {
      Key subkey = subkeys.get(paths[i]);
      int order = arena.compareSubkey(subkey.array(), subkey.offset(), subkey.length(), nodes[i]);
      int child = arena.field(nodes[i], sideFor(order));
      paths[open] = paths[i];
      nodes[open] = child;
      open += child == NONE ? 0 : 1;
    }
    return open;
  }

  @Override
  boolean isAnchor(int address) {
    return arena.field(address, PARENT) < 0;
  }

  @Override
  int first(int root) {
    return outermost(arena, root, LEFT);
  }

  @Override
  int after(int address) {
    return neighbour(arena, address, RIGHT);
  }

  @Override
  boolean contains(Probe sought) {
    int node = index.findKey(arena, sought.key(new Key()));
    for (int order; node != NONE && (order = sought.compareSubkeyTo(arena, node)) != 0; ) {
      node = arena.field(node, sideFor(order));
    }
    return node != NONE;
  }

  @Override
  int step(int address) {
    return neighbour(arena, address, direction);
  }

  @Override
  int count(int root) {
    return -arena.field(root, PARENT);
  }

  @Override
  int find(Key key) {
    soughtRoot = index.findKey(arena, key);
    for (int node = soughtRoot; node != NONE; node = arena.field(node, soughtSide)) {
      int order = probe.compareSubkeyTo(arena, node);
      if (order == 0) {
        return node;
      }
      soughtParent = node;
      soughtSide = sideFor(order);
    }
    return NONE;
  }

  @Override
  void link(int address) {
    int priority = ThreadLocalRandom.current().nextInt();
    arena.setField(address, PRIORITY, priority);
    if (soughtRoot == NONE) {
      arena.setField(address, PARENT, -1);
      index.add(probe.keyHash(), address);
      return;
    }
    arena.setField(soughtRoot, PARENT, -count(soughtRoot) - 1);
    setChild(soughtParent, soughtSide, address);
    int parent = soughtParent;
    while (parent > 0 && arena.field(parent, PRIORITY) < priority) {
      rotateUp(address);
      parent = arena.field(address, PARENT);
    }
  }

  @Override
  void unlink(int address) {
    int left = arena.field(address, LEFT);
    int right = arena.field(address, RIGHT);
    while (left != NONE && right != NONE) {
      rotateUp(arena.field(left, PRIORITY) > arena.field(right, PRIORITY) ? left : right);
      left = arena.field(address, LEFT);
      right = arena.field(address, RIGHT);
    }
    int root = address;
    for (int above = arena.field(root, PARENT); above > 0; above = arena.field(root, PARENT)) {
      root = above;
    }
    int remaining = count(root) - 1;
    if (remaining == 0) {
      index.remove(arena.keyHash(address), address);
    } else {
      arena.setField(root, PARENT, -remaining);
      replace(address, left == NONE ? right : left);
    }
  }

  @Override
  void relink(int from, int to) {
    replace(from, to);
    setChild(to, LEFT, arena.field(to, LEFT));
    setChild(to, RIGHT, arena.field(to, RIGHT));
  }

  private void rotateUp(int node) {
    int parent = arena.field(node, PARENT);
    int side = sideOf(parent, node);
    replace(parent, node);
    setChild(parent, side, arena.field(node, opposite(side)));
    setChild(node, opposite(side), parent);
  }

  /** Hangs another subtree, or none, where a node hangs. */
  private void replace(int node, int replacement) {
    int parent = arena.field(node, PARENT);
    if (parent > 0) {
      setChild(parent, sideOf(parent, node), replacement);
    } else {
      arena.setField(replacement, PARENT, parent);
      index.replace(arena.keyHash(node), node, replacement);
    }
  }

  private void setChild(int parent, int side, int child) {
    arena.setField(parent, side, child);
    if (child != NONE) {
      arena.setField(child, PARENT, parent);
    }
  }

  private int sideOf(int parent, int child) {
    return arena.field(parent, LEFT) == child ? LEFT : RIGHT;
  }

  /** LEFT if negative, without a branch that would be mispredicted half of the time. */
  private static int sideFor(int order) {
    return ~order >>> 31;
  }

  private static int opposite(int side) {
    return side ^ 1;
  }
}
