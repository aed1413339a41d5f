package dev.millrace.runtime.stream.plan;

import dev.millrace.api.plan.Operation;
import dev.millrace.runtime.graph.JobGraph;

/** A step that brings its own nodes, as a query does. */
public interface Subgraph extends Operation {
  /** Returns the node that emits the step's records. */
  int addTo(JobGraph.Builder graph, StepContext step);
}
