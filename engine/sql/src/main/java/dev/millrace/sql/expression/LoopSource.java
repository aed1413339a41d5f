package dev.millrace.sql.expression;

import dev.millrace.sql.function.body.Text;
import dev.millrace.sql.function.term.Term;
import java.util.ArrayList;
import java.util.List;

/** Writes the body of a {@link Loop} subclass. It holds no text that a user wrote. */
final class LoopSource {
  private static final String BUILDER = "dev.millrace.runtime.row.VectorBuilder";

  /** HotSpot does not compile a method of over 8,000 bytes, so long lists are split. */
  private static final int STATEMENTS_PER_METHOD = 24;

  private final TermMethods terms;
  private final StringBuilder source = new StringBuilder();
  private int helpers;

  private LoopSource(List<Term> outputs) {
    terms = new TermMethods(outputs);
  }

  static LoopSource projecting(List<Term> outputs) {
    LoopSource loop = new LoopSource(outputs);
    List<String> stores = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      Term output = outputs.get(i);
      TermMethods.Read read = loop.terms.read(output, "v" + i);
      String builder = "outputs[" + i + "].";
      stores.add(
          "currentOutput = %d; %s if (%s) %saddNull(); else %s%s;"
              .formatted(
                  i, read.code(), read.isNull(), builder, builder, add(output, read.value())));
    }
    loop.finish(
        "for (int row = 0; row < size; row++) { currentRow = row; %s }"
            .formatted(loop.split(stores, "int row, " + BUILDER + "[] outputs", "row, outputs")),
        "return 0;");
    return loop;
  }

  static LoopSource selecting(Term condition) {
    LoopSource loop = new LoopSource(List.of(condition));
    TermMethods.Read read = loop.terms.read(condition, "v");
    loop.finish(
        "",
        """
        int count = 0;
        for (int row = 0; row < size; row++) {
          currentRow = row; %s
          if (!(%s) && %s) passed[count++] = row;
        }
        return count;"""
            .formatted(read.code(), read.isNull(), read.value()));
    return loop;
  }

  String text() {
    return source.toString();
  }

  /** What {@link Loop#open} is to be given. */
  Object[] constants() {
    return terms.constants.toArray();
  }

  private static String add(Term output, String value) {
    Class<?> type = output.type();
    if (type == Text.class) {
      return "addBytes(%1$s.array, %1$s.start, %1$s.length)".formatted(value);
    } else if (type == boolean.class) {
      return "addLong(" + value + " ? 1L : 0L)";
    }
    String adder = type == long.class ? "addLong" : type == double.class ? "addDouble" : "add";
    return adder + "(" + value + ")";
  }

  private void finish(String project, String select) {
    String columns = "dev.millrace.runtime.row.Vector[] columns";
    method(
        "void open(Object[] constants)", split(terms.opening, "Object[] constants", "constants"));
    method("void bind(" + columns + ")", split(terms.binding, columns, "columns"));
    method("void project(int size, " + BUILDER + "[] outputs)", project);
    method("int select(int size, int[] passed)", select);
    source.append(terms.members);
  }

  private void method(String signature, String body) {
    source.append("protected ").append(signature).append(" {\n").append(body).append("\n}\n");
  }

  /** Code that runs the statements, through helper methods if they are many. */
  private String split(List<String> statements, String parameters, String arguments) {
    if (statements.size() <= STATEMENTS_PER_METHOD) {
      return String.join("\n", statements);
    }
    List<String> calls = new ArrayList<>();
    for (int from = 0; from < statements.size(); from += STATEMENTS_PER_METHOD) {
      int to = Math.min(statements.size(), from + STATEMENTS_PER_METHOD);
      String name = "part" + helpers++;
      method(
          "void " + name + "(" + parameters + ")", String.join("\n", statements.subList(from, to)));
      calls.add(name + "(" + arguments + ");");
    }
    return split(calls, parameters, arguments);
  }
}
