package dev.millrace.runtime.stream.plan;

import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.worker.LocalJob;

/** Runs a program to its end in the JVM that calls {@code execute()}, as from an IDE or a test. */
public final class EmbeddedRunner implements JobRunner {
  @Override
  public void run(Pipeline pipeline) {
    JobGraph graph =
        PipelineCompiler.compile(pipeline, Thread.currentThread().getContextClassLoader());
    LocalJob.run(graph, JobSettings.of(pipeline.options()), System.out);
  }
}
