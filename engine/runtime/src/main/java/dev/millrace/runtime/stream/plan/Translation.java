package dev.millrace.runtime.stream.plan;

import dev.millrace.api.plan.Operation;
import dev.millrace.runtime.graph.Node;

/** Turns one kind of {@link Operation} into a node. {@link ServiceLoader} finds them all. */
public interface Translation<O extends Operation> {
  Class<O> operation();

  /** Throws {@link RefusedException} if the step cannot run. */
  Node translate(O operation, StepContext step);
}
