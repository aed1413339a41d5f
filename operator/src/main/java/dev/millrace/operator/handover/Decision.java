package dev.millrace.operator.handover;

import dev.millrace.operator.resource.JobStatus;
import java.util.List;

/**
 * What to do next, and the status to write afterwards.
 *
 * @param warning whether the status tells of something that went wrong
 */
public record Decision(List<Action> actions, JobStatus status, boolean warning) {}
