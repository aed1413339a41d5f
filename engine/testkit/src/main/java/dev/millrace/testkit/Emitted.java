package dev.millrace.testkit;

import org.jspecify.annotations.Nullable;

/** A record that an operator emitted, with its event time, which is null if it has none. */
public record Emitted<T>(T value, @Nullable Long timestamp) {}
