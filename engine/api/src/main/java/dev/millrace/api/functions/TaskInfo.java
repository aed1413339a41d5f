package dev.millrace.api.functions;

/** Which subtask of which operator a function runs in. */
public interface TaskInfo {
  String getTaskName();

  int getIndexOfThisSubtask();

  int getNumberOfParallelSubtasks();

  int getMaxNumberOfParallelSubtasks();

  default String getTaskNameWithSubtasks() {
    return getTaskName()
        + " ("
        + (getIndexOfThisSubtask() + 1)
        + "/"
        + getNumberOfParallelSubtasks()
        + ")";
  }
}
