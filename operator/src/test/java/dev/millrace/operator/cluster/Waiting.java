package dev.millrace.operator.cluster;

import dev.millrace.api.table.functions.ScalarFunction;

/** Waits on each row, as a call to a service would, so that cores do not limit the job. */
public final class Waiting extends ScalarFunction {
  static final int MILLIS = 10;

  public Long eval(Long value) throws InterruptedException {
    Thread.sleep(MILLIS);
    return value;
  }
}
