package dev.millrace.sql.script;

import java.util.List;
import java.util.Set;

/** Flink's options that tune its own machinery, and leave a job's results as they are. */
final class FlinkInternals {
  /** Families in which no key is honoured, so that a misspelt one does no harm. */
  private static final List<String> FAMILIES =
      words(
          """
          akka. blob. classloader. client. cluster. env. execution.batch. execution.async-state.
          execution.checkpointing.aligned- execution.checkpointing.checkpoints-after-
          execution.checkpointing.cleaner. execution.checkpointing.file-merging.
          execution.checkpointing.local-backup. execution.checkpointing.unaligned.
          execution.buffer-timeout. execution.sorted-inputs. execution.state-recovery.
          execution.savepoint. fs. heartbeat. high-availability. io. jobmanager. kubernetes.
          metrics. pekko. pipeline.operator-chaining. pipeline.watermark-alignment. python.
          resourcemanager. rest. restart-strategy. s3. security. slot. slotmanager. sql-client.
          sql-gateway. state.backend. state.changelog. state.latency-track. state.storage.
          table.display. table.exec.async- table.exec.deduplicate. table.exec.delta-join.
          table.exec.hive. table.exec.local-hash-agg. table.exec.mini-batch. table.exec.rank.
          table.exec.resource. table.exec.sink.upsert-materialize-strategy. table.exec.sort.
          table.exec.spill-compression. table.exec.uid. table.generated-code. table.optimizer.
          table.plan. table.resources. taskmanager. web. yarn.
          """);

  static final Set<String> KEYS =
      Set.copyOf(
          words(
              """
              execution.attached execution.buffer-timeout execution.target
              execution.shutdown-on-attached-exit execution.checkpointing.create-subdir
              execution.checkpointing.data-inline-threshold
              execution.checkpointing.externalized-checkpoint-retention
              execution.checkpointing.incremental execution.checkpointing.interval-during-backlog
              execution.checkpointing.max-concurrent-checkpoints execution.checkpointing.min-pause
              execution.checkpointing.mode execution.checkpointing.savepoint-dir
              execution.checkpointing.snapshot-compression execution.checkpointing.storage
              execution.checkpointing.timeout execution.checkpointing.tolerable-failed-checkpoints
              execution.checkpointing.unaligned execution.checkpointing.write-buffer-size
              high-availability pipeline.auto-generate-uids pipeline.auto-watermark-interval
              pipeline.classpaths pipeline.closure-cleaner-level pipeline.force-avro
              pipeline.force-kryo pipeline.generic-types
              pipeline.jobvertex-parallelism-overrides pipeline.object-reuse
              pipeline.operator-chaining pipeline.serialization-config pipeline.time-characteristic
              pipeline.vertex-description-mode pipeline.vertex-name-include-index-prefix
              restart-strategy state.backend state.checkpoint-storage state.savepoints.dir
              table.catalog-modification.listeners table.dml-sync table.exec.disabled-operators
              table.exec.emit.early-fire.delay table.exec.emit.late-fire.delay
              table.exec.interval-join.min-cleanup-interval table.exec.legacy-transformation-uids
              table.exec.operator-fusion-codegen.enabled table.exec.simplify-operator-name-enabled
              table.exec.sink.keyed-shuffle table.exec.sink.require-on-conflict
              table.exec.sink.rowtime-inserter table.exec.unbounded-over.version
              table.exec.window-agg.buffer-size-limit table.rtas-ctas.atomicity-enabled
              """));

  private FlinkInternals() {}

  static boolean tunes(String key) {
    return KEYS.contains(key) || FAMILIES.stream().anyMatch(key::startsWith);
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
