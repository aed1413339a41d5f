package dev.millrace.runtime.logging;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Writes each entry to a stream at once. */
final class LineLogger extends LegacyAbstractLogger {
  private static final long serialVersionUID = 1;

  private final @Nullable Level lowest;
  private final LogFormat format;
  private final transient PrintStream out;

  LineLogger(String name, @Nullable Level lowest, LogFormat format, PrintStream out) {
    this.name = name;
    this.lowest = lowest;
    this.format = format;
    this.out = out;
  }

  @Override
  public boolean isEnabledForLevel(Level level) {
    return lowest != null && level.toInt() >= lowest.toInt();
  }

  @Override
  public boolean isTraceEnabled() {
    return isEnabledForLevel(Level.TRACE);
  }

  @Override
  public boolean isDebugEnabled() {
    return isEnabledForLevel(Level.DEBUG);
  }

  @Override
  public boolean isInfoEnabled() {
    return isEnabledForLevel(Level.INFO);
  }

  @Override
  public boolean isWarnEnabled() {
    return isEnabledForLevel(Level.WARN);
  }

  @Override
  public boolean isErrorEnabled() {
    return true;
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
    out.println(format.entry(level, name, message, thrown));
  }
}
