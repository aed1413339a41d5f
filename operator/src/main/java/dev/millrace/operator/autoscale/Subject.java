package dev.millrace.operator.autoscale;

import dev.millrace.operator.resource.AutoscalerStatus;

/**
 * A job with autoscaling, as far as the policy cares.
 *
 * @param target the share of the time for which the busiest subtask should work
 * @param parallelism what the spec asks for
 * @param running what runs now
 * @param stalled whether this generation of the spec has been given up
 */
record Subject(
    int min,
    int max,
    double target,
    long generation,
    int parallelism,
    int running,
    boolean stalled,
    AutoscalerStatus memory) {}
