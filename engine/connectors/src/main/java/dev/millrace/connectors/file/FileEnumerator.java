package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.format.Notices;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a table's files, each of them once. */
final class FileEnumerator implements SplitEnumerator {
  private static final Logger LOG = LoggerFactory.getLogger(FileEnumerator.class);
  private static final int MAX_RELISTINGS = 8;

  private final FileTable table;
  private final Notices notices = new Notices(LOG::warn);
  private final Set<String> returned = new HashSet<>();

  /** Whether an earlier run has settled which files this bounded table has. */
  private final boolean listed;

  /** The same paths, in the form of the snapshot. */
  private final ByteWriter journal = new ByteWriter();

  FileEnumerator(FileTable table, byte @Nullable [] restored) {
    this.table = table;
    ByteReader in = ByteReader.of(restored == null ? new byte[0] : restored);
    // The journal begins with what was listed once and for all, if anything was.
    byte[] listing =
        (table.monitorInterval == null ? table.root + "\n" + table.pathPattern : "")
            .getBytes(UTF_8);
    journal.writeSized(listing, 0, listing.length);
    listed = restored != null && Arrays.equals(in.readSized(), listing) && listing.length > 0;
    while (in.remaining() > 0) {
      String path = new String(in.readSized(), UTF_8);
      if (isInTable(path)) {
        remember(path);
      }
    }
  }

  @Override
  public List<Split> resume(List<Split> unfinished) {
    return unfinished.stream().filter(split -> isInTable(split.id())).map(this::mended).toList();
  }

  /** A malformed row may have been taken out. The reader checks that what was read is unchanged. */
  private Split mended(Split split) {
    FilePosition position = FilePosition.decode(split.position());
    File file = new File(split.id());
    long size = file.length();
    if (size >= position.size() || !file.isFile()) {
      return split;
    }
    LOG.warn("{} has shrunk from {} to {} bytes since it was found.", file, position.size(), size);
    return new Split(split.id(), position.withSize(size).encode());
  }

  private boolean isInTable(String path) {
    return Path.of(path).startsWith(table.root);
  }

  /**
   * A listing can miss a file that arrives meanwhile, and yet show one that arrives later, whose
   * rows would make the first one's late. So a watched folder is listed until nothing new shows. If
   * files keep coming, those of the last listing wait for the next round, unless they sort earlier.
   */
  @Override
  public List<Split> discover() {
    TreeMap<String, Split> found = new TreeMap<>();
    list(found);
    if (listed && !found.isEmpty()) {
      // The table may have ended already, and a stop must not change the job's result.
      LOG.warn(
          "Table {} skips {} and any other file that came after the job's first start. Set"
              + " 'source.monitor-interval' to read new files.",
          table.name,
          found.firstKey());
      return List.of();
    }
    int settled = 0;
    for (int round = 1; table.monitorInterval != null && found.size() > settled; round++) {
      settled = found.size();
      String last = found.lastKey();
      list(found);
      if (round == MAX_RELISTINGS) {
        found.tailMap(last, false).clear();
        break;
      }
    }
    found.keySet().forEach(this::remember);
    return List.copyOf(found.values());
  }

  @Override
  public @Nullable Duration discoveryInterval() {
    return table.monitorInterval;
  }

  @Override
  public byte[] snapshot() {
    return journal.toArray();
  }

  private void remember(String path) {
    returned.add(path);
    byte[] bytes = path.getBytes(UTF_8);
    journal.writeSized(bytes, 0, bytes.length);
  }

  private void list(Map<String, Split> found) {
    if (table.monitorInterval != null && Files.notExists(table.root)) {
      notices.once(
          "missing",
          () -> "Table %s waits for %s, which does not exist.".formatted(table.name, table.root));
      return;
    }
    visit(table.root, table.pathPattern == null, new HashSet<>(), found);
  }

  private void visit(Path path, boolean chosen, Set<Path> ancestors, Map<String, Split> found) {
    String id = path.toString();
    if (returned.contains(id) || found.containsKey(id)) {
      return;
    }
    boolean matches = chosen || requireNonNull(table.pathPattern).matcher(id).matches();
    try {
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        visitFolder(path, matches, ancestors, found);
      } else if (!attributes.isRegularFile()) {
        notices.once("special", () -> "Skipping " + id + ", which is not a regular file.");
      } else if (matches && attributes.size() > 0 && isInPartition(path)) {
        // An empty file is left for later, as its writer may have just created it.
        requireSpellable(path);
        long modified = attributes.lastModifiedTime().toMillis();
        found.put(
            id, new Split(id, new FilePosition(attributes.size(), modified, 0, 1, 0).encode()));
      }
    } catch (NoSuchFileException e) {
      // Other files may come and go during a listing.
      if (path.equals(table.root) && table.monitorInterval == null) {
        throw FileErrors.cannot("list", path, e);
      }
    } catch (IOException e) {
      throw FileErrors.cannot("list", path, e);
    }
  }

  private void visitFolder(
      Path folder, boolean chosen, Set<Path> ancestors, Map<String, Split> found)
      throws IOException {
    // Links are followed, but not round in a circle.
    Path real = folder.toRealPath();
    if (ancestors.add(real)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, this::isVisible)) {
        entries.forEach(entry -> visit(entry, chosen, ancestors, found));
      } finally {
        ancestors.remove(real);
      }
    }
  }

  /** A split names its file by text, which must lead back to the same bytes. */
  private static void requireSpellable(Path file) {
    try {
      if (Path.of(file.toString()).equals(file)) {
        return;
      }
    } catch (InvalidPathException e) {
      // The same fault as a name that changes.
    }
    throw new MillraceException(
        "Cannot read %s: its name is not text in this locale. Set LC_ALL=C.UTF-8, or rename it."
            .formatted(file));
  }

  private boolean isVisible(Path path) {
    String name = path.getFileName().toString();
    return !(name.startsWith(".") || name.startsWith("_"))
        || table.partitioning.isPartitionFolder(name);
  }

  private boolean isInPartition(Path file) {
    boolean covered = table.partitioning.covers(file);
    if (!covered) {
      notices.once(
          "stray",
          () ->
              "Table %s skips files such as %s, which lack a key=value folder for a partition column."
                  .formatted(table.name, file));
    }
    return covered;
  }
}
