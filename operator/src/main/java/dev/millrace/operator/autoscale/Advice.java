package dev.millrace.operator.autoscale;

import dev.millrace.operator.resource.AutoscalerStatus;

/** The parallelism that a job should have, and what to remember. */
record Advice(int parallelism, AutoscalerStatus memory) {}
