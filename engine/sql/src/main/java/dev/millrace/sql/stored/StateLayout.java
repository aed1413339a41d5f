package dev.millrace.sql.stored;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.StateDeclaration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The schema of an operator that stores rows.
 *
 * @param meaning what must stay the same for the state to be kept, such as "join type" to "LEFT"
 */
public record StateLayout(Map<String, String> meaning, List<RowLayout> rows) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String ABSENT = "none";

  public static StateLayout of(RowLayout... rows) {
    return new StateLayout(Map.of(), List.of(rows));
  }

  /** Adds a part of the meaning, whose name reads well in "its ... was". */
  public StateLayout with(String aspect, String value) {
    Map<String, String> more = new LinkedHashMap<>(meaning);
    more.put(aspect, value.isEmpty() ? ABSENT : value);
    return new StateLayout(more, rows);
  }

  /** Describes key columns: what they hold, and in which form. */
  public static String describe(List<Column> columns) {
    return columns.stream()
        .map(column -> column.origin() + " " + column.type().withNullable(true))
        .collect(Collectors.joining(", "));
  }

  public StateDeclaration declare(String kind, List<Column> keys, String description) {
    return StateDeclaration.of(kind, keys, description, schema(), this::check);
  }

  public String schema() {
    return JSON.valueToTree(this).toString();
  }

  /** Says whether state with the stored schema can serve this layout. */
  public Verdict check(String storedSchema) {
    if (storedSchema.equals(schema())) {
      return Verdict.UNCHANGED;
    }
    return parse(storedSchema)
        .map(this::compareWith)
        .orElseGet(() -> new Verdict(false, "it was stored by another kind of operator"));
  }

  static Optional<StateLayout> parse(String schema) {
    try {
      return Optional.ofNullable(JSON.readValue(schema, StateLayout.class));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  RowLayout rowsNamed(String name) {
    return rows.stream()
        .filter(layout -> layout.name().equals(name))
        .findFirst()
        .orElseGet(() -> new RowLayout(name, List.of()));
  }

  private Verdict compareWith(StateLayout stored) {
    Set<String> aspects = new LinkedHashSet<>(meaning.keySet());
    aspects.addAll(stored.meaning.keySet());
    for (String aspect : aspects) {
      String was = stored.meaning.getOrDefault(aspect, ABSENT);
      String now = meaning.getOrDefault(aspect, ABSENT);
      if (!was.equals(now)) {
        return new Verdict(false, "its %s was %s and is now %s".formatted(aspect, was, now));
      }
    }
    List<String> losses = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (RowLayout wanted : rows) {
      RowLayout held = stored.rowsNamed(wanted.name());
      for (StoredColumn column : wanted.columns()) {
        if (wanted.fills(column, held)) {
          notes.add("the stored %s rows get NULL for %s".formatted(held.name(), column.origin()));
        } else if (held.indexServing(column) < 0) {
          losses.add(explainMissing(column, held));
        }
      }
      String dropped =
          held.columns().stream()
              .filter(column -> wanted.columns().stream().noneMatch(column::serves))
              .map(StoredColumn::origin)
              .collect(Collectors.joining(", "));
      if (!dropped.isEmpty()) {
        notes.add("the stored %s rows are kept without %s".formatted(wanted.name(), dropped));
      }
    }
    return new Verdict(losses.isEmpty(), String.join("; ", losses.isEmpty() ? notes : losses));
  }

  private static String explainMissing(StoredColumn wanted, RowLayout held) {
    for (StoredColumn column : held.columns()) {
      if (column.origin().equals(wanted.origin())) {
        return "%s was stored as %s and is now %s"
            .formatted(wanted.origin(), column.type(), wanted.type());
      }
    }
    return "the query now needs %s, which was never stored with the %s rows"
        .formatted(wanted.origin(), held.name());
  }
}
