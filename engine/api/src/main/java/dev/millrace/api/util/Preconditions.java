package dev.millrace.api.util;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that Flink programs often borrow from Flink. */
public final class Preconditions {
  private Preconditions() {}

  public static <T> T checkNotNull(@Nullable T value) {
    return Objects.requireNonNull(value);
  }

  public static <T> T checkNotNull(@Nullable T value, String message, Object... values) {
    return Objects.requireNonNull(value, () -> text(message, values));
  }

  public static void checkArgument(boolean holds) {
    checkArgument(holds, "An argument is not valid.");
  }

  public static void checkArgument(boolean holds, String message, Object... values) {
    if (!holds) {
      throw new IllegalArgumentException(text(message, values));
    }
  }

  public static void checkState(boolean holds) {
    checkState(holds, "The state is not valid.");
  }

  public static void checkState(boolean holds, String message, Object... values) {
    if (!holds) {
      throw new IllegalStateException(text(message, values));
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // A message without values is plain text.
  private static String text(String message, Object[] values) {
    return values.length == 0 ? message : message.formatted(values);
  }
}
