package dev.millrace.runtime.stream.plan;

import dev.millrace.api.plan.JobRunner;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.JobSettings;
import dev.millrace.runtime.worker.LocalJob;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;

/** Runs a program to its end in the JVM that calls {@code execute()}, as from an IDE or a test. */
public final class EmbeddedRunner implements JobRunner {
  private final Map<String, String> overrides;
  private final PrintStream standardOutput;

  public EmbeddedRunner() {
    this(Map.of(), System.out);
  }

  public EmbeddedRunner(Map<String, String> overrides, PrintStream standardOutput) {
    this.overrides = overrides;
    this.standardOutput = standardOutput;
  }

  @Override
  public Map<String, String> overrides() {
    return overrides;
  }

  @Override
  public void run(Pipeline pipeline) {
    Map<String, String> options = new HashMap<>(pipeline.options());
    options.putAll(overrides);
    JobGraph graph =
        PipelineCompiler.compile(
            pipeline.withOptions(options), Thread.currentThread().getContextClassLoader());

    LocalJob.run(graph, JobSettings.of(options), standardOutput);
  }
}
