package dev.millrace.api.eventtime;

/** Takes a generator's watermarks. */
public interface WatermarkOutput {
  /** One that is no higher than the last has no effect, except to end idleness. */
  void emitWatermark(Watermark watermark);

  /** Stops holding back the watermark of later operators, until the next record or watermark. */
  void markIdle();

  void markActive();
}
