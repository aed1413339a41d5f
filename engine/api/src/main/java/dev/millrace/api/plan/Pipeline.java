package dev.millrace.api.plan;

import java.util.List;
import java.util.Map;

/**
 * A whole program.
 *
 * @param steps each after those that it reads
 * @param options under the keys that SQL's SET takes
 * @param parameters the user's own, for {@code getGlobalJobParameters}
 * @param accumulators filled while the job runs in this process
 */
public record Pipeline(
    List<Step> steps,
    Map<String, String> options,
    Map<String, String> parameters,
    boolean chaining,
    Accumulators accumulators) {
  public Pipeline withOptions(Map<String, String> others) {
    return new Pipeline(steps, others, parameters, chaining, accumulators);
  }
}
