package dev.millrace.sql.validate;

import dev.millrace.runtime.util.Durations;
import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.Hints;
import dev.millrace.sql.parser.Place;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** The STATE_TTL and STATE_NAME hints of one SELECT. */
final class StateHints {
  static final StateHints NONE = new StateHints();

  private final Map<String, String> lifetimes = new LinkedHashMap<>();
  private final List<RelHint> name = new ArrayList<>();

  private StateHints() {}

  static StateHints of(SqlSelect select, Place query) {
    if (!select.hasHints()) {
      return NONE;
    }
    StateHints hints = new StateHints();
    for (SqlNode node : select.getHints()) {
      SqlHint hint = (SqlHint) node;
      Place place = query.of(hint.<SqlNode>operand(0));
      if (hint.getName().equalsIgnoreCase(Hints.STATE_TTL)) {
        hints.readLifetimes(hint, select.getFrom(), place);
      } else if (hint.getName().equalsIgnoreCase(Hints.STATE_NAME)) {
        hints.readName(hint, place);
      } else if (hint.getName().equalsIgnoreCase("LOOKUP")
          && hint.getOptionFormat() == SqlHint.HintOptionFormat.KV_LIST
          && hint.getOptionKVPairs().containsKey("retry-predicate")) {
        throw place.refuse(
            "A LOOKUP hint cannot retry a key that has no row. Remove its retry options.");
      }
    }
    return hints;
  }

  /** The hints for a node whose inputs are these entries of the FROM clause. */
  List<RelHint> forInputs(List<SqlNode> inputs) {
    Map<String, String> byInput = new LinkedHashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      for (String table : namesOf(inputs.get(i))) {
        if (lifetimes.containsKey(table)) {
          byInput.putIfAbsent(Integer.toString(i), lifetimes.get(table));
        }
      }
    }
    List<RelHint> hints = new ArrayList<>(name);
    if (!byInput.isEmpty()) {
      hints.add(RelHint.builder(Hints.STATE_TTL).hintOptions(byInput).build());
    }
    return hints;
  }

  private void readLifetimes(SqlHint hint, @Nullable SqlNode from, Place place) {
    if (hint.getOptionFormat() != SqlHint.HintOptionFormat.KV_LIST) {
      throw place.refuse("STATE_TTL names no table. Write it like STATE_TTL('orders' = '1d').");
    }
    List<String> tables = from == null ? List.of() : allNamesOf(from);
    hint.getOptionKVPairs()
        .forEach(
            (table, lifetime) -> {
              if (!tables.contains(table)) {
                String meant = Suggestions.didYouMean(table, tables);
                throw place.refuse(
                    "STATE_TTL names '%s', which is not in this FROM clause.%s"
                        .formatted(table, meant.isEmpty() ? " Name a table or its alias." : meant));
              }
              if (Durations.parse(lifetime).isEmpty()) {
                throw place.refuse(
                    "STATE_TTL is given '" + lifetime + "'. Give " + Durations.EXAMPLES + ".");
              }
              lifetimes.putIfAbsent(table, lifetime);
            });
  }

  private void readName(SqlHint hint, Place place) {
    List<String> names = hint.getOptionList();
    if (names.size() != 1
        || !names.get(0).matches("[\\p{L}\\p{N}_./+~-]{1,400}")
        || !name.isEmpty()) {
      throw place.refuse(
          "STATE_NAME takes one name of letters, digits and . / _ - + ~. Write it like"
              + " STATE_NAME('totals').");
    }
    name.add(RelHint.builder(Hints.STATE_NAME).hintOptions(names).build());
  }

  private static List<String> allNamesOf(SqlNode from) {
    if (!(from instanceof SqlJoin join)) {
      return namesOf(from);
    }
    List<String> names = new ArrayList<>(allNamesOf(join.getLeft()));
    names.addAll(allNamesOf(join.getRight()));
    return names;
  }

  /** The alias and the table's own name; neither for a join. */
  private static List<String> namesOf(SqlNode entry) {
    if (entry instanceof SqlIdentifier table) {
      return List.of(table.names.get(table.names.size() - 1));
    }
    return switch (entry.getKind()) {
      case AS -> {
        List<String> names = new ArrayList<>(namesOf(((SqlCall) entry).operand(1)));
        names.addAll(namesOf(((SqlCall) entry).operand(0)));
        yield names;
      }
      case TABLE_REF, SNAPSHOT, LATERAL -> namesOf(((SqlCall) entry).operand(0));
      default -> List.of();
    };
  }
}
