package dev.millrace.runtime.state;

import java.nio.file.Path;
import java.util.List;

/**
 * What the state of all tasks in a process may take.
 *
 * @param memoryBytes 0 derives it from the largest heap
 * @param diskBytes 0 for nine tenths of what is free when it is first needed
 */
public record StateOptions(long memoryBytes, List<Path> folders, long diskBytes) {
  public static final String MEMORY = "taskmanager.memory.managed.size";
  public static final String FOLDERS = "io.tmp.dirs";
  public static final String DISK = "state.local.max-size";

  public static final StateOptions DEFAULT =
      new StateOptions(0, List.of(Path.of(System.getProperty("java.io.tmpdir"))), 0);
}
