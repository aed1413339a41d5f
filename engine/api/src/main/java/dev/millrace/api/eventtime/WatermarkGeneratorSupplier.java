package dev.millrace.api.eventtime;

import java.io.Serializable;

/** Makes a generator for each split or subtask. */
@FunctionalInterface
public interface WatermarkGeneratorSupplier<T> extends Serializable {
  interface Context {}

  WatermarkGenerator<T> createWatermarkGenerator(Context context);
}
