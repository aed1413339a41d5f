package dev.millrace.sql.function.declare;

import dev.millrace.runtime.row.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The parameters of a function, read from the text that the reference shows, such as {@code
 * F(STRING|BYTES text [, INT count], ...)}. An ellipsis repeats the parameter before it.
 */
record Signature(List<List<Family>> parameters, int required, boolean repeats) {
  static Signature parse(String text) {
    int open = text.indexOf('(');
    String inside = open < 0 ? "" : text.substring(open + 1, text.length() - 1);
    List<List<Family>> parameters = new ArrayList<>();
    int required = 0;
    boolean optional = false;
    for (String part : inside.split(",", -1)) {
      optional |= part.startsWith("[");
      String families = part.replace("[", "").strip().split(" ", 2)[0];
      if (!families.isEmpty() && !families.startsWith("...")) {
        parameters.add(Arrays.stream(families.split("\\|", -1)).map(Family::valueOf).toList());
        required += optional ? 0 : 1;
      }
      optional |= part.endsWith("[");
    }
    return new Signature(parameters, required, inside.contains("..."));
  }

  boolean accepts(List<DataType> types) {
    if (types.size() < required || (!repeats && types.size() > parameters.size())) {
      return false;
    }
    for (int i = 0; i < types.size(); i++) {
      DataType type = types.get(i);
      List<Family> families = parameters.get(Math.min(i, parameters.size() - 1));
      if (families.stream().noneMatch(family -> family.accepts(type))) {
        return false;
      }
    }
    return true;
  }
}
