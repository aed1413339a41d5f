package dev.millrace.sql.expression;

import dev.millrace.sql.function.body.Text;
import dev.millrace.sql.function.body.ValueException;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Term.Form;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Writes one small method for each distinct term, and leaves it to the JIT compiler to inline them.
 * A method takes the row. It returns null for NULL, or for a primitive sets {@link Loop#isNull}.
 */
final class TermMethods {
  private static final String VECTORS = "dev.millrace.runtime.row.";
  private static final int OPERANDS_PER_METHOD = 16;

  /** How to get a value: statements to run first, then two expressions without side effects. */
  record Read(String code, String isNull, String value) {}

  final StringBuilder members = new StringBuilder();
  final List<String> opening = new ArrayList<>();
  final List<String> binding = new ArrayList<>();
  final List<Object> constants = new ArrayList<>();

  private final Map<Term, Integer> uses = new HashMap<>();
  private final Map<Term, String> names = new HashMap<>();
  private int nextName;

  TermMethods(List<Term> outputs) {
    outputs.forEach(this::count);
  }

  private void count(Term term) {
    if (uses.merge(term, 1, Integer::sum) == 1) {
      term.operands().forEach(this::count);
    }
  }

  Read read(Term term, String variable) {
    String type = typeName(term.type());
    if (term.isNullConstant()) {
      return new Read("", "true", "((" + type + ") " + zero(term) + ")");
    }
    String name = names.get(term);
    if (name == null) {
      name = define(term);
      names.put(term, name);
    }
    if (term.isConstant()) {
      return new Read("", "false", name);
    } else if (term.form() == Form.COLUMN && term.type().isPrimitive()) {
      String value = name + "[row]";
      return new Read(
          "",
          "%1$sNulls != null && %1$sNulls[row]".formatted(name),
          term.type() == boolean.class ? "(" + value + " != 0L)" : value);
    }
    return new Read(
        "%s %s = %s(row);".formatted(type, variable, name),
        term.type().isPrimitive() ? "isNull" : variable + " == null",
        variable);
  }

  /** Declares what a term needs, and returns the name of its field or method. */
  private String define(Term term) {
    String name = "t" + nextName++;
    if (term.isConstant()) {
      constant(term, name);
    } else if (term.form() == Form.COLUMN) {
      column(term, name);
    } else if (uses.getOrDefault(term, 0) > 1) {
      method(term, name + "Once", body(term, name));
      remember(term, name);
    } else {
      method(term, name, body(term, name));
    }
    return name;
  }

  private void constant(Term term, String name) {
    Class<?> type = term.type();
    String element = "constants[" + constants.size() + "]";
    constants.add(term.value());
    field(typeName(type), name);
    opening.add(
        type.isPrimitive()
            ? "%s = ((%s) %s).%sValue();"
                .formatted(name, type == boolean.class ? "Boolean" : "Number", element, type)
            : "%s = (%s) %s;".formatted(name, typeName(type), element));
  }

  private void column(Term term, String name) {
    String vector = "columns[" + term.column() + "]";
    Class<?> type = term.type();
    if (type.isPrimitive()) {
      field(type == double.class ? "double[]" : "long[]", name);
      field("boolean[]", name + "Nulls");
      binding.add(
          "%1$s = ((%2$s) %3$s).values; %1$sNulls = %3$s.nulls;"
              .formatted(
                  name, VECTORS + (type == double.class ? "DoubleVector" : "LongVector"), vector));
      return;
    }
    String vectorType = VECTORS + (type == Text.class ? "BytesVector" : "ObjectVector");
    field(vectorType, name + "Vector");
    binding.add("%sVector = (%s) %s;".formatted(name, vectorType, vector));
    if (type == Text.class) {
      method(
          term,
          name,
          "%s v = %sVector; return v.isNull(row) ? null : %s.point(%s);"
              .formatted(
                  vectorType, name, scratch(Text.class), "v.data, v.starts[row], v.lengths[row]"));
    } else {
      method(term, name, "return (%s) %sVector.values[row];".formatted(typeName(type), name));
    }
  }

  /** A shared term is computed when a row first needs it, which keeps CASE, AND and OR lazy. */
  private void remember(Term term, String name) {
    field("int", name + "Row");
    field("boolean", name + "Null");
    field(typeName(term.type()), name + "Value");
    binding.add(name + "Row = -1;");
    method(
        term,
        name,
        """
        if (%1$sRow != row) { %1$sValue = %1$sOnce(row); %1$sNull = isNull; %1$sRow = row; }
        isNull = %1$sNull; return %1$sValue;"""
            .formatted(name));
  }

  private String body(Term term, String name) {
    return switch (term.form()) {
      case CALL -> call(term);
      case CHOICE -> choice(term, name);
      case AND -> junction(term, name, false);
      case OR -> junction(term, name, true);
      case COALESCE -> coalesce(term, name);
      case ARRAY -> array(term, name);
      case WATERMARK -> "isNull = watermark == Long.MIN_VALUE; return watermark;";
      case IS_NULL -> {
        Read operand = read(term.operand(0), "v");
        yield operand.code() + give(term, operand.isNull());
      }
      case NARROW -> {
        Read operand = read(term.operand(0), "v");
        yield "%s return (%s) %s;"
            .formatted(operand.code(), typeName(term.type()), operand.value());
      }
      case TRY ->
          "%s try { %s } catch (%s e) { %s }"
              .formatted(
                  require(term, read(term.operand(0), "v")),
                  pass(term.operand(1)),
                  ValueException.class.getName(),
                  giveNull(term));
      case COLUMN, CONSTANT -> throw new IllegalArgumentException("A leaf has no body");
    };
  }

  private String call(Term term) {
    Method method = term.method();
    Class<?>[] parameters = method.getParameterTypes();
    StringBuilder code = new StringBuilder();
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < parameters.length; i++) {
      if (i >= term.operands().size()) {
        arguments.add(scratch(parameters[i]));
        continue;
      }
      Read operand = read(term.operand(i), "v" + i);
      boolean checked = parameters[i] != Object.class && !term.operand(i).isConstant();
      code.append(checked ? require(term, operand) : operand.code());
      arguments.add(operand.value());
    }
    String call =
        "%s.%s(%s)"
            .formatted(
                typeName(method.getDeclaringClass()),
                method.getName(),
                String.join(", ", arguments));
    return code + give(term, call);
  }

  private String choice(Term term, String name) {
    int branches = term.operands().size() / 2;
    return chain(
        term,
        name,
        branches,
        i -> {
          Read condition = read(term.operand(2 * i), "c");
          return "%s if (!(%s) && %s) { %s }"
              .formatted(
                  condition.code(),
                  condition.isNull(),
                  condition.value(),
                  pass(term.operand(2 * i + 1)));
        },
        pass(term.operand(2 * branches)));
  }

  private String junction(Term term, String name, boolean decisive) {
    String unknown = name + "Unknown";
    field("boolean", unknown);
    return unknown
        + " = false;"
        + chain(
            term,
            name,
            term.operands().size(),
            i -> {
              Read operand = read(term.operand(i), "v");
              return "%s if (%s) %s = true; else if (%s%s) { %s }"
                  .formatted(
                      operand.code(),
                      operand.isNull(),
                      unknown,
                      decisive ? "" : "!",
                      operand.value(),
                      give(term, String.valueOf(decisive)));
            },
            "isNull = %s; return %s;".formatted(unknown, !decisive));
  }

  private String coalesce(Term term, String name) {
    int last = term.operands().size() - 1;
    return chain(
        term,
        name,
        last,
        i -> {
          Read operand = read(term.operand(i), "v");
          return "%s if (!(%s)) { %s }"
              .formatted(operand.code(), operand.isNull(), give(term, operand.value()));
        },
        pass(term.operand(last)));
  }

  private String array(Term term, String name) {
    String array = name + "Array";
    field(typeName(term.type()), array);
    opening.add(
        "%s = new %s[%d];"
            .formatted(array, typeName(term.type().getComponentType()), term.operands().size()));
    return chain(
        term,
        name,
        term.operands().size(),
        i -> {
          Read element = read(term.operand(i), "v");
          return "%s %s[%d] = %s;".formatted(element.code(), array, i, element.value());
        },
        "return " + array + ";");
  }

  /** Runs steps that may return, then the ending. Each full method goes on in another. */
  private String chain(Term term, String name, int steps, IntFunction<String> step, String ending) {
    String rest = ending;
    for (int from = (steps - 1) / OPERANDS_PER_METHOD * OPERANDS_PER_METHOD;
        ;
        from -= OPERANDS_PER_METHOD) {
      StringBuilder code = new StringBuilder();
      for (int i = from; i < Math.min(steps, from + OPERANDS_PER_METHOD); i++) {
        code.append("{ ").append(step.apply(i)).append(" }\n");
      }
      code.append(rest);
      if (from == 0) {
        return code.toString();
      }
      method(term, name + "From" + from, code.toString());
      rest = "return " + name + "From" + from + "(row);";
    }
  }

  /** Returns another term's value, null or not. */
  private String pass(Term term) {
    Read read = read(term, "result");
    String flag = term.type().isPrimitive() ? "isNull = " + read.isNull() + ";" : "";
    return "%s %s return %s;".formatted(read.code(), flag, read.value());
  }

  private static String require(Term term, Read operand) {
    return "%s if (%s) { %s }\n".formatted(operand.code(), operand.isNull(), giveNull(term));
  }

  private static String give(Term term, String value) {
    return term.type().isPrimitive()
        ? "%s given = %s; isNull = false; return given;".formatted(term.type(), value)
        : "return " + value + ";";
  }

  private static String giveNull(Term term) {
    return (term.type().isPrimitive() ? "isNull = true; " : "") + "return " + zero(term) + ";";
  }

  private static String zero(Term term) {
    return !term.type().isPrimitive() ? "null" : term.type() == boolean.class ? "false" : "0";
  }

  private String scratch(Class<?> type) {
    String name = "scratch" + nextName++;
    field(typeName(type), name);
    opening.add(name + " = new " + typeName(type) + "();");
    return name;
  }

  private void field(String type, String name) {
    members.append("private ").append(type).append(' ').append(name).append(";\n");
  }

  private void method(Term term, String name, String body) {
    members.append("final %s %s(int row) {\n%s\n}\n".formatted(typeName(term.type()), name, body));
  }

  private static String typeName(Class<?> type) {
    return type.getTypeName();
  }
}
