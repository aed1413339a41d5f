package dev.millrace.sql.parser;

import dev.millrace.api.RefusedException;
import java.util.function.Supplier;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;

/** A point in a script. Lines and columns count from 1. */
public record Place(ScriptText script, int line, int column) {
  /** An exception that points here. The message gives the cause, then the mend. */
  public ScriptException refuse(String message) {
    return new ScriptException(this, message);
  }

  /** Calcite's complaint on one line, without its position. */
  public static String complaint(CalciteContextException failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return String.valueOf(cause.getMessage()).strip().replaceAll("\\s*\\n\\s*", " ");
  }

  /** Where Calcite found fault with the same script; this place if it does not say. */
  public Place of(CalciteContextException failure) {
    return at(failure.getPosLine(), failure.getPosColumn());
  }

  /** Where a node of the same script starts; this place if the node was made up. */
  public Place of(SqlNode node) {
    return at(node.getParserPosition().getLineNum(), node.getParserPosition().getColumnNum());
  }

  private Place at(int otherLine, int otherColumn) {
    return otherLine < 1 ? this : new Place(script, otherLine, Math.max(1, otherColumn));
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
