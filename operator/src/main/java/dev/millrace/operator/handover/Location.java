package dev.millrace.operator.handover;

/** A job's storage: a folder, given as the workers' URI for it, on a claim. */
public record Location(String claimName, String uri) {
  @Override
  public String toString() {
    return uri + " on claim " + claimName;
  }
}
