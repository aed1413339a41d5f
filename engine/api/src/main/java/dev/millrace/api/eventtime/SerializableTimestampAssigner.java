package dev.millrace.api.eventtime;

import java.io.Serializable;

/** An assigner that can be copied to each subtask. */
@FunctionalInterface
public interface SerializableTimestampAssigner<T> extends TimestampAssigner<T>, Serializable {}
