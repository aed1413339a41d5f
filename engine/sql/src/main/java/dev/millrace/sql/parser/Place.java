package dev.millrace.sql.parser;

import dev.millrace.api.RefusedException;
import java.util.function.Supplier;

/** A point in a script. Lines and columns count from 1. */
public record Place(ScriptText script, int line, int column) {
  /** An exception that points here. The message gives the cause, then the mend. */
  public ScriptException refuse(String message) {
    return new ScriptException(this, message);
  }

  /** Runs a step, and points its refusals here unless they have a place already. */
  public <T> T blame(Supplier<T> step) {
    try {
      return step.get();
    } catch (ScriptException placed) {
      throw placed;
    } catch (RefusedException refusal) {
      throw refuse(String.valueOf(refusal.getMessage()));
    }
  }

  @Override
  public String toString() {
    return script.fileName() + ":" + line + ":" + column;
  }
}
