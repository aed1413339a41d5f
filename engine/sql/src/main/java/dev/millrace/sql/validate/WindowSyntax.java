package dev.millrace.sql.validate;

import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.WindowCall.Kind;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptException;
import dev.millrace.sql.validate.WindowMarker.Part;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites both ways of writing a window into plain SELECTs over {@link WindowMarker}s, which
 * Calcite validates like any others.
 */
final class WindowSyntax {
  private static final List<String> KINDS = Arrays.stream(Kind.values()).map(Kind::name).toList();
  private static final List<String> COLUMNS = List.of("window_start", "window_end", "window_time");

  private final Place place;
  private final Set<SqlNode> tableFunctions = Collections.newSetFromMap(new IdentityHashMap<>());

  WindowSyntax(Place place) {
    this.place = place;
  }

  static @Nullable Kind kindOf(SqlNode node) {
    return node instanceof SqlCall call && KINDS.contains(nameOf(call))
        ? Kind.valueOf(nameOf(call))
        : null;
  }

  /** Whether this SELECT stands for a table function. Its last item then holds the arguments. */
  boolean isTableFunction(SqlSelect select) {
    return tableFunctions.contains(select);
  }

  /** {@code TUMBLE(TABLE t, ...)} becomes {@code SELECT *, TUMBLE_START(...), ... FROM t}. */
  SqlSelect tableFunction(SqlCall call) {
    Kind kind = kindOf(call);
    if (kind == null) {
      String meant = Suggestions.didYouMean(nameOf(call), KINDS);
      throw place
          .of(call)
          .refuse(
              "There is no table function named '%s'.%s"
                  .formatted(
                      call.getOperator().getName(),
                      meant.isEmpty() ? " Use TUMBLE, HOP, CUMULATE, SESSION or UNNEST." : meant));
    }
    List<SqlNode> arguments = arguments(kind, call);
    SqlNode table = arguments.get(0);
    List<SqlNode> operands = new ArrayList<>(arguments.subList(1, arguments.size()));
    operands.set(0, timeColumn(kind, operands.get(0)));
    if (table.getKind() == SqlKind.SET_SEMANTICS_TABLE) {
      SqlCall partitioned = (SqlCall) table;
      if (kind != Kind.SESSION || !partitioned.<SqlNodeList>operand(2).isEmpty()) {
        throw misuse(kind, call, "Only SESSION takes PARTITION BY, and no window takes ORDER BY.");
      }
      operands.addAll(partitioned.<SqlNodeList>operand(1));
      table = partitioned.operand(0);
    }
    if (!table.isA(SqlKind.QUERY)) {
      throw misuse(kind, table, "The first argument of " + kind + " is not a table.");
    }
    SqlParserPos position = call.getParserPosition();
    SqlNodeList items = new SqlNodeList(List.of(SqlIdentifier.star(position)), position);
    for (Part part : Part.values()) {
      SqlNode name = new SqlIdentifier(COLUMNS.get(part.ordinal()), position);
      SqlNode marker = WindowMarker.of(kind, part).createCall(position, operands);
      items.add(SqlStdOperatorTable.AS.createCall(position, marker, name));
    }
    SqlSelect select = Queries.select(items, table);
    tableFunctions.add(select);
    return select;
  }

  /** {@code GROUP BY TUMBLE(...)} becomes {@code GROUP BY TUMBLE_START(...), ...}. */
  void expandGroupWindow(SqlSelect select) {
    SqlNodeList keys = select.getGroup();
    if (keys == null) {
      refuseMarkers(select.getSelectList());
      return;
    }
    SqlNodeList expanded = new SqlNodeList(keys.getParserPosition());
    for (SqlNode key : keys) {
      Kind kind = kindOf(key);
      if (kind == null || kind == Kind.CUMULATE) {
        expanded.add(key);
      } else if (keys.stream().filter(other -> kindOf(other) != null).count() > 1) {
        throw place.of(key).refuse("GROUP BY holds more than one window. Keep one.");
      } else {
        for (Part part : Part.values()) {
          expanded.add(groupMarker(kind, part, (SqlCall) key));
        }
      }
    }
    select.setGroupBy(expanded);
  }

  /** Turns TUMBLE_START and its kin into markers, and leaves other calls alone. */
  SqlCall auxiliary(SqlCall call) {
    String name = nameOf(call).replace("_PROCTIME", "_ROWTIME");
    return WindowMarker.ALL.stream()
        .filter(marker -> marker.getName().equals(name))
        .findFirst()
        .map(marker -> groupMarker(marker.window, marker.part, call))
        .orElse(call);
  }

  private void refuseMarkers(@Nullable SqlNode node) {
    if (node instanceof SqlNodeList list) {
      list.forEach(this::refuseMarkers);
    } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
      if (call.getOperator() instanceof WindowMarker marker) {
        throw place
            .of(call)
            .refuse(
                "%s has no window. Add GROUP BY %s(...) with the same arguments."
                    .formatted(marker.getName(), marker.window));
      }
      call.getOperandList().forEach(this::refuseMarkers);
    }
  }

  private SqlCall groupMarker(Kind kind, Part part, SqlCall call) {
    if (call.operandCount() != 1 + WindowMarker.lengths(kind)) {
      String lengths = kind == Kind.HOP ? "slide, size" : kind == Kind.SESSION ? "gap" : "size";
      throw place
          .of(call)
          .refuse(
              "%1$s has the wrong number of arguments. Write %1$s(time_column, %2$s)."
                  .formatted(nameOf(call), lengths));
    }
    return WindowMarker.of(kind, part).createCall(call.getParserPosition(), call.getOperandList());
  }

  /** The arguments in their positional order. */
  private List<SqlNode> arguments(Kind kind, SqlCall call) {
    List<String> parameters = parameters(kind);
    if (call.operandCount() > parameters.size()) {
      throw misuse(kind, call, kind + " has too many arguments.");
    }
    SqlNode[] arguments = new SqlNode[parameters.size()];
    for (int i = 0; i < call.operandCount(); i++) {
      SqlNode argument = call.operand(i);
      int position = i;
      if (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        SqlIdentifier name = ((SqlCall) argument).operand(1);
        position = parameters.indexOf(name.getSimple().toUpperCase(Locale.ROOT));
        if (position < 0) {
          throw misuse(kind, name, kind + " has no parameter named '" + name + "'.");
        }
        argument = ((SqlCall) argument).operand(0);
      }
      if (arguments[position] != null) {
        throw misuse(kind, argument, kind + " is given " + parameters.get(position) + " twice.");
      }
      arguments[position] = argument.getKind() == SqlKind.DEFAULT ? null : argument;
    }
    List<SqlNode> given = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] != null) {
        given.add(arguments[i]);
      } else if (!parameters.get(i).equals("OFFSET")) {
        throw misuse(kind, call, kind + " lacks its argument " + parameters.get(i) + ".");
      }
    }
    return given;
  }

  private SqlNode timeColumn(Kind kind, SqlNode argument) {
    if (argument instanceof SqlCall call
        && nameOf(call).equals("DESCRIPTOR")
        && call.operandCount() == 1
        && call.operand(0) instanceof SqlIdentifier column) {
      return new SqlIdentifier(
          column.names.get(column.names.size() - 1), column.getParserPosition());
    }
    throw misuse(kind, argument, "The time column of " + kind + " is not given as a DESCRIPTOR.");
  }

  private static List<String> parameters(Kind kind) {
    return switch (kind) {
      case TUMBLE -> List.of("DATA", "TIMECOL", "SIZE", "OFFSET");
      case HOP -> List.of("DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET");
      case CUMULATE -> List.of("DATA", "TIMECOL", "STEP", "SIZE", "OFFSET");
      case SESSION -> List.of("DATA", "TIMECOL", "GAP");
    };
  }

  private ScriptException misuse(Kind kind, SqlNode node, String cause) {
    String form =
        switch (kind) {
          case TUMBLE -> ", DESCRIPTOR(timecol), size [, offset]";
          case HOP -> ", DESCRIPTOR(timecol), slide, size [, offset]";
          case CUMULATE -> ", DESCRIPTOR(timecol), step, size [, offset]";
          case SESSION -> " [PARTITION BY keys], DESCRIPTOR(timecol), gap";
        };
    return place.of(node).refuse(cause + " Write " + kind + "(TABLE data" + form + ").");
  }

  private static String nameOf(SqlCall call) {
    return call.getOperator().getName().toUpperCase(Locale.ROOT);
  }
}
