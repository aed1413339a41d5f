package dev.millrace.sql.translate;

import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Says what an edit means for the positions that a source has reached. */
final class SourceState {
  private static final String READERS = ", read for ";

  private SourceState() {}

  static StateDeclaration declare(CatalogTable table, Collection<String> sinks) {
    String positions = "positions of " + table.options().get(Connectors.CONNECTOR);
    return StateDeclaration.of(
        "source",
        List.of(),
        "how far table " + table.name() + " has been read",
        positions + READERS + String.join(", ", sinks),
        stored -> {
          if (!stored.startsWith(positions + READERS)) {
            return new Verdict(false, "the table's connector has changed");
          }
          List<String> known =
              List.of(stored.substring((positions + READERS).length()).split(", "));
          List<String> added = sinks.stream().filter(sink -> !known.contains(sink)).toList();
          return added.isEmpty()
              ? Verdict.UNCHANGED
              : new Verdict(
                  true,
                  "the INSERT into %s starts at its current position"
                      .formatted(String.join(", ", added)));
        });
  }

  /** Tells apart two sources of one table, by the options that say what is read, as written. */
  static String identity(CatalogTable table) {
    return Stream.of("path", "topic", "topic-pattern", "table-name")
        .map(key -> table.tableOptions().written().getOrDefault(key, ""))
        .toList()
        .toString();
  }
}
