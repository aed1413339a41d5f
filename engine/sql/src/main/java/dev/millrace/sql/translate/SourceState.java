package dev.millrace.sql.translate;

import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what an edit means for the positions that a source has reached. */
final class SourceState {
  private static final String READERS = ", read for ";
  private static final String MISSED_ROWS =
      ", so it gets updates and deletes of rows that it never saw, which can make its results"
          + " wrong; for the whole table, declare it again under another name";
  private static final String PLACE = "\nin ";

  private SourceState() {}

  static StateDeclaration declare(
      CatalogTable table, @Nullable String location, Collection<String> sinks, boolean updating) {
    String positions = "positions of " + table.options().get(Connectors.CONNECTOR);
    return StateDeclaration.of(
        "source",
        List.of(),
        "how far table " + table.name() + " has been read",
        positions + READERS + String.join(", ", sinks) + (location == null ? "" : PLACE + location),
        stored -> {
          if (!stored.startsWith(positions + READERS)) {
            return new Verdict(false, "the table's connector has changed");
          }
          String[] parts = stored.substring((positions + READERS).length()).split(PLACE, 2);
          String before = parts.length == 2 ? parts[1] : null;
          if (before != null && location != null && !overlap(before, location)) {
            // Copies of the old files would silently be read a second time.
            return new Verdict(
                false,
                "the table read %s, and would now read all of %s".formatted(before, location));
          }
          List<String> known = List.of(parts[0].split(", "));
          List<String> added = sinks.stream().filter(sink -> !known.contains(sink)).toList();
          return added.isEmpty()
              ? Verdict.UNCHANGED
              : new Verdict(
                  true,
                  "the INSERT into %s starts at its current position%s"
                      .formatted(String.join(", ", added), updating ? MISSED_ROWS : ""));
        });
  }

  private static boolean overlap(String one, String other) {
    return (one + "/").startsWith(other + "/") || (other + "/").startsWith(one + "/");
  }

  /** Tells apart two sources of one table, by the options that say what is read, as written. */
  static String identity(CatalogTable table) {
    return Stream.of("path", "topic", "topic-pattern", "table-name")
        .map(key -> table.tableOptions().written().getOrDefault(key, ""))
        .toList()
        .toString();
  }
}
