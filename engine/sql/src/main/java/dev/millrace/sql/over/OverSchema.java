package dev.millrace.sql.over;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.runtime.util.Json;
import dev.millrace.sql.stored.RowLayout;
import dev.millrace.sql.stored.StoredColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the state of a window in time order means.
 *
 * @param window its keys, order and frame
 * @param waiting the rows that wait for their time
 * @param required the origins of those columns of theirs that are NOT NULL
 * @param framed the rows in a bounded frame
 */
record OverSchema(
    String window,
    RowLayout waiting,
    List<String> required,
    RowLayout framed,
    List<String> aggregates,
    List<String> lags) {

  static Optional<OverSchema> parse(String stored) {
    try {
      return Optional.of(Json.read(stored.getBytes(UTF_8), OverSchema.class));
    } catch (IOException otherSchema) {
      return Optional.empty();
    }
  }

  String text() {
    return new String(Json.write(this), UTF_8);
  }

  Verdict check(String stored) {
    return parse(stored)
        .map(this::compareWith)
        .orElseGet(() -> new Verdict(false, "it was stored by another kind of operator"));
  }

  private Verdict compareWith(OverSchema former) {
    if (!window.equals(former.window)) {
      return new Verdict(false, "its window was " + former.window + " and is now " + window);
    }
    List<String> losses = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    former.calls().stream()
        .filter(call -> !calls().contains(call))
        .forEach(call -> losses.add(call + " was removed or replaced"));
    String start = framed.columns().isEmpty() ? "empty" : "from what the frames hold";
    calls().stream()
        .filter(call -> !former.calls().contains(call))
        .forEach(call -> notes.add(call + " is new and starts " + start));
    // Few rows wait, so a column that they lack is no reason to give up the running results.
    for (StoredColumn column : waiting.columns()) {
      if (former.waiting.indexServing(column) >= 0) {
        continue;
      }
      if (required.contains(column.origin())) {
        losses.add(
            "the rows that wait for their time lack " + column.origin() + ", which is NOT NULL");
      } else {
        notes.add("the rows that wait for their time get NULL for " + column.origin());
      }
    }
    return new Verdict(losses.isEmpty(), String.join("; ", losses.isEmpty() ? notes : losses));
  }

  private List<String> calls() {
    return Stream.concat(aggregates.stream(), lags.stream()).toList();
  }
}
