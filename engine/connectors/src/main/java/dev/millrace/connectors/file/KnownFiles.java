package dev.millrace.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * The files that have been handed out, as 16 bytes each. One that has left the folder is forgotten,
 * so there are never many more than the folder holds. Times of modification cannot bound it
 * further, since a file keeps its time when it is moved in.
 */
final class KnownFiles {
  /** A file that is back within this time is the same one, as after a remount. */
  static final long FORGET_MILLIS = TimeUnit.HOURS.toMillis(1);

  private static final class Sighting {
    int listing;

    /** Zero while it is there. */
    long missingSince;
  }

  private final Map<UUID, Sighting> files = new HashMap<>();
  private int listing;

  void restore(ByteReader in) {
    while (in.remaining() > 0) {
      Sighting sighting = new Sighting();
      files.put(new UUID(in.readLong(), in.readLong()), sighting);
      sighting.missingSince = in.readVarLong();
    }
  }

  void write(ByteWriter out) {
    files.forEach(
        (digest, sighting) -> {
          out.writeLong(digest.getMostSignificantBits());
          out.writeLong(digest.getLeastSignificantBits());
          out.writeVarLong(sighting.missingSince);
        });
  }

  void beginListing() {
    listing++;
  }

  /** Also notes that the file is still there. */
  boolean sees(String path) {
    Sighting sighting = files.get(digest(path));
    if (sighting != null) {
      sighting.listing = listing;
      sighting.missingSince = 0;
    }
    return sighting != null;
  }

  void add(String path) {
    files.computeIfAbsent(digest(path), unused -> new Sighting()).listing = listing;
  }

  void remove(String path) {
    files.remove(digest(path));
  }

  /** To be called after a listing that was whole. */
  void forgetMissing(long now) {
    for (Iterator<Sighting> all = files.values().iterator(); all.hasNext(); ) {
      Sighting sighting = all.next();
      if (sighting.listing != listing && sighting.missingSince == 0) {
        sighting.missingSince = now;
      } else if (sighting.listing != listing && now - sighting.missingSince >= FORGET_MILLIS) {
        all.remove();
      }
    }
  }

  private static UUID digest(String path) {
    return UUID.nameUUIDFromBytes(path.getBytes(UTF_8));
  }
}
