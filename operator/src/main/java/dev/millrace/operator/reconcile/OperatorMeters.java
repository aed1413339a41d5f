package dev.millrace.operator.reconcile;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import java.util.function.BooleanSupplier;

/** The metrics of the operator's process. */
public final class OperatorMeters {
  private OperatorMeters() {}

  public static void bind(MeterRegistry registry, BooleanSupplier watching) {
    new JvmMemoryMetrics().bindTo(registry);
    new JvmGcMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    Gauge.builder("millrace.operator.watching", () -> watching.getAsBoolean() ? 1 : 0)
        .description("1 while all watches of the cluster work")
        .register(registry);
  }
}
