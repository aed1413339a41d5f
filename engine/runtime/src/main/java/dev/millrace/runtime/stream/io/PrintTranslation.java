package dev.millrace.runtime.stream.io;

import dev.millrace.api.plan.Print;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Writes a line for each record. */
public final class PrintTranslation implements Translation<Print> {
  @Override
  public Class<Print> operation() {
    return Print.class;
  }

  @Override
  public Node translate(Print print, StepContext step) {
    return step.transform(null, () -> new Printer(print, new Guard(step.name())));
  }

  private static final class Printer implements Operator {
    private final Print print;
    private final Guard guard;
    private String prefix;
    private PrintStream out;

    Printer(Print print, Guard guard) {
      this.print = print;
      this.guard = guard;
    }

    @Override
    public void open(OperatorContext context) {
      prefix = context.printPrefix(print.label());
      out = print.standardError() ? System.err : context.standardOutput();
    }

    @Override
    public void process(int input, Batch batch) {
      ObjectBatch records = (ObjectBatch) batch;
      StringBuilder lines = new StringBuilder();
      guard.run(
          () -> {
            for (int i = 0; i < records.size(); i++) {
              lines.append(prefix).append(records.values()[i]).append('\n');
            }
          });
      // One write, so that the lines of several subtasks do not mix.
      byte[] bytes = lines.toString().getBytes(StandardCharsets.UTF_8);
      out.write(bytes, 0, bytes.length);
      out.flush();
    }
  }
}
