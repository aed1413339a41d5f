package dev.millrace.api.functions.windowing;

import java.io.Serializable;

/** How far apart two records are. */
@FunctionalInterface
public interface DeltaFunction<T> extends Serializable {
  double getDelta(T earlier, T later);
}
