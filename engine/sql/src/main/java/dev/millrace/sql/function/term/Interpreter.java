package dev.millrace.sql.function.term;

import dev.millrace.sql.function.body.ValueException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a term without generating code: for constants, and for the members of collections. */
public final class Interpreter {
  private Interpreter() {}

  /** The term's value, where every column holds the input. */
  public static @Nullable Object evaluate(Term term, @Nullable Object input) {
    return switch (term.form()) {
      case COLUMN -> input;
      case CONSTANT -> term.value();
      case WATERMARK -> null;
      case CALL -> call(term, input);
      case CHOICE -> choose(term.operands(), input);
      case AND -> junction(term.operands(), false, input);
      case OR -> junction(term.operands(), true, input);
      case COALESCE -> firstPresent(term.operands(), input);
      case IS_NULL -> evaluate(term.operand(0), input) == null;
      case TRY -> attempt(term, input);
      case ARRAY -> array(term, input);
      case NARROW -> evaluate(term.operand(0), input);
    };
  }

  private static @Nullable Object call(Term term, @Nullable Object input) {
    Method method = term.method();
    Class<?>[] parameters = method.getParameterTypes();
    @Nullable Object[] arguments = new Object[parameters.length];
    int given = term.operands().size();
    for (int i = 0; i < given; i++) {
      arguments[i] = evaluate(term.operand(i), input);
      if (arguments[i] == null && parameters[i] != Object.class) {
        return null;
      }
    }
    try {
      for (int i = given; i < parameters.length; i++) {
        arguments[i] = parameters[i].getConstructor().newInstance();
      }
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof ValueException failure) {
        throw failure;
      }
      throw new ValueException(String.valueOf(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call " + method, e);
    }
  }

  private static @Nullable Object choose(List<Term> operands, @Nullable Object input) {
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      if (evaluate(operands.get(i), input) instanceof Boolean holds && holds) {
        return evaluate(operands.get(i + 1), input);
      }
    }
    return evaluate(operands.get(operands.size() - 1), input);
  }

  private static @Nullable Boolean junction(
      List<Term> operands, boolean decisive, @Nullable Object input) {
    boolean unknown = false;
    for (Term operand : operands) {
      Object value = evaluate(operand, input);
      if (value == null) {
        unknown = true;
      } else if (value.equals(decisive)) {
        return decisive;
      }
    }
    return unknown ? null : !decisive;
  }

  private static @Nullable Object firstPresent(List<Term> operands, @Nullable Object input) {
    for (Term operand : operands) {
      Object value = evaluate(operand, input);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private static @Nullable Object attempt(Term term, @Nullable Object input) {
    if (evaluate(term.operand(0), input) == null) {
      return null;
    }
    try {
      return evaluate(term.operand(1), input);
    } catch (ValueException e) {
      return null;
    }
  }

  private static Object array(Term term, @Nullable Object input) {
    Object array = Array.newInstance(term.type().getComponentType(), term.operands().size());
    for (int i = 0; i < term.operands().size(); i++) {
      Array.set(array, i, evaluate(term.operand(i), input));
    }
    return array;
  }
}
