package dev.millrace.api.functions;

/** Tells the time and, on a keyed stream, sets timers for the current key: one for each time. */
public interface TimerService {
  long currentProcessingTime();

  long currentWatermark();

  void registerProcessingTimeTimer(long time);

  void registerEventTimeTimer(long time);

  void deleteProcessingTimeTimer(long time);

  void deleteEventTimeTimer(long time);
}
