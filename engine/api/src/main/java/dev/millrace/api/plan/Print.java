package dev.millrace.api.plan;

/** Writes a line for each record. */
public record Print(String label, boolean standardError) implements Operation {
  @Override
  public String name() {
    return standardError ? "Print to Std. Err" : "Print to Std. Out";
  }
}
