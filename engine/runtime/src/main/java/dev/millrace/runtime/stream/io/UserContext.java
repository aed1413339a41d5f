package dev.millrace.runtime.stream.io;

import dev.millrace.api.connector.sink.WriterInitContext;
import dev.millrace.api.connector.source.SourceReaderContext;
import dev.millrace.api.functions.TaskInfo;
import dev.millrace.api.metrics.MetricGroup;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.dataflow.UserCodeContext;
import dev.millrace.runtime.stream.host.HostedContext;
import dev.millrace.runtime.stream.host.StepPlan;

/** What users' sources and sinks are told about their subtask. */
public record UserContext(String name, UserCodeContext context)
    implements SourceReaderContext, WriterInitContext {
  /** To be called on the subtask's thread, whose libraries then find the user's classes. */
  public static UserContext enter(StepPlan plan, SubtaskContext context) {
    Thread.currentThread().setContextClassLoader(plan.userClasses());
    return new UserContext(plan.name(), (UserCodeContext) context);
  }

  @Override
  public int getIndexOfSubtask() {
    return context.subtask();
  }

  @Override
  public int currentParallelism() {
    return context.parallelism();
  }

  @Override
  public TaskInfo getTaskInfo() {
    return HostedContext.taskInfo(name, context);
  }

  @Override
  public MetricGroup metricGroup() {
    return HostedContext.metrics(context);
  }
}
