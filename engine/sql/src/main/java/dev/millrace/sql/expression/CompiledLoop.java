package dev.millrace.sql.expression;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.sql.function.body.ValueException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassBodyEvaluator;
import org.jspecify.annotations.Nullable;

/** A generated class. It is compiled on first use, so checking or explaining a job needs none. */
final class CompiledLoop {
  private static final Set<CompiledLoop> ALL =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final LoopSource source;
  private final List<RexNode> expressions;
  private final RelDataType input;
  private @Nullable Class<? extends Loop> compiled;

  CompiledLoop(LoopSource source, List<RexNode> expressions, RelDataType input) {
    this.source = source;
    this.expressions = expressions;
    this.input = input;
    ALL.add(this);
  }

  static void compileAll() {
    List.copyOf(ALL).forEach(CompiledLoop::compile);
  }

  /** An instance for one thread. */
  Loop start() {
    try {
      Loop loop = compile().getConstructor().newInstance();
      loop.open(source.constants());
      return loop;
    } catch (ReflectiveOperationException e) {
      throw cannotCompile(e);
    }
  }

  private synchronized Class<? extends Loop> compile() {
    if (compiled == null) {
      ClassBodyEvaluator compiler = new ClassBodyEvaluator();
      compiler.setParentClassLoader(Loop.class.getClassLoader());
      compiler.setClassName("Expressions");
      compiler.setExtendedClass(Loop.class);
      try {
        compiler.cook(source.text());
      } catch (CompileException e) {
        throw cannotCompile(e);
      }
      compiled = compiler.getClazz().asSubclass(Loop.class);
    }
    return compiled;
  }

  private IllegalStateException cannotCompile(Exception cause) {
    return new IllegalStateException(
        "Cannot compile " + ExpressionText.of(expressions.get(0), input), cause);
  }

  /** Names the expression and the values at which a loop stopped. */
  MillraceException failure(Loop loop, RowBatch batch, Throwable cause) {
    RexNode expression = expressions.get(loop.currentOutput);
    String reason =
        cause instanceof StackOverflowError
            ? "the value is too long for the pattern, or nested too deeply"
            : cause instanceof ValueException || cause instanceof MillraceException
                ? cause.getMessage()
                : cause.toString();
    return new MillraceException(
        "Cannot evaluate %s%s: %s."
            .formatted(
                ExpressionText.of(expression, input),
                ExpressionText.inputs(expression, input, batch, loop.currentRow),
                reason),
        cause instanceof ValueException ? null : cause);
  }
}
