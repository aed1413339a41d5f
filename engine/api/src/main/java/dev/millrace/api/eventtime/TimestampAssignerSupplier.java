package dev.millrace.api.eventtime;

import java.io.Serializable;

/** Makes an assigner for each split or subtask. */
@FunctionalInterface
public interface TimestampAssignerSupplier<T> extends Serializable {
  interface Context {}

  TimestampAssigner<T> createTimestampAssigner(Context context);

  static <T> TimestampAssignerSupplier<T> of(SerializableTimestampAssigner<T> assigner) {
    return context -> assigner;
  }
}
