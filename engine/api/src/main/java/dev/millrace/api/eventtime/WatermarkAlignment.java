package dev.millrace.api.eventtime;

import java.io.Serializable;
import java.time.Duration;

/** What {@link WatermarkStrategy#withWatermarkAlignment} has set. */
public record WatermarkAlignment(String group, Duration maxDrift) implements Serializable {}
