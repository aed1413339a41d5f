package dev.millrace.operator.handover;

/**
 * What the spec asks for, as far as the handover cares.
 *
 * @param resource the UID of the StreamingJob
 * @param revision stands for everything that shapes the pods and the program
 * @param parallelism already capped by the number of key groups
 */
public record Goal(
    String resource,
    long generation,
    String revision,
    Location location,
    int parallelism,
    int slotsPerPod,
    String selector,
    boolean deleted) {

  public int pods() {
    return Group.podsFor(parallelism, slotsPerPod);
  }
}
