package dev.millrace.api.plan;

import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.Partitioner;
import dev.millrace.api.typeinfo.TypeInformation;

/** How records are dealt to the subtasks of the step that reads them. */
public sealed interface Partitioning {
  enum Plain implements Partitioning {
    /** To the same subtask if parallelism is the same, else in turn. */
    FORWARD,
    REBALANCE,
    /** In turn, among the few subtasks that correspond to the sender. */
    RESCALE,
    BROADCAST,
    /** All to the first subtask. */
    GLOBAL
  }

  record Keyed<T, K>(KeySelector<T, K> selector, TypeInformation<K> keyType)
      implements Partitioning {}

  record Custom<T, K>(Partitioner<K> partitioner, KeySelector<T, K> selector)
      implements Partitioning {}
}
