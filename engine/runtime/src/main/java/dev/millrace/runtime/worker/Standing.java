package dev.millrace.runtime.worker;

import dev.millrace.runtime.control.WorkerStatus.State;
import org.jspecify.annotations.Nullable;

/** How a worker is doing under the assignment with that number. */
record Standing(State state, @Nullable String problem, long assignment) {}
