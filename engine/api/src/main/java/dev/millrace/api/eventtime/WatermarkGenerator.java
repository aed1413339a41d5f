package dev.millrace.api.eventtime;

/** Works out the watermarks of one split or subtask. */
public interface WatermarkGenerator<T> {
  /** A watermark emitted here takes effect between this record and the next. */
  void onEvent(T event, long eventTimestamp, WatermarkOutput output);

  /** Called after each batch of records, and now and then while none come. */
  void onPeriodicEmit(WatermarkOutput output);
}
