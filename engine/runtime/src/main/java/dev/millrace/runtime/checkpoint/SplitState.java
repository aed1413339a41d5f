package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.connector.Split;

/** An unfinished split, with the watermark that its records so far justify. */
public record SplitState(Split split, long watermark) {}
