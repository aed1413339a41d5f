package dev.millrace.operator.reconcile;

import dev.millrace.operator.handover.Decision.Saving;
import dev.millrace.operator.model.Names;
import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus.Snapshot;
import dev.millrace.operator.resource.Savepoint;
import dev.millrace.operator.resource.SavepointStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Savepoint resources that wait for one job, by their names in its storage. */
final class SavepointRequests {
  private final KubernetesClient client;
  private final Map<String, Savepoint> waiting = new TreeMap<>();

  SavepointRequests(KubernetesClient client, Collection<Savepoint> savepoints) {
    this.client = client;
    for (Savepoint savepoint : savepoints) {
      if (savepoint.getStatus().uri() == null) {
        // The UID keeps a new Savepoint from being served by the files of a deleted namesake.
        waiting.put(
            Names.derived(
                savepoint.getMetadata().getName(), Names.hash(savepoint.getMetadata().getUid())),
            savepoint);
      }
    }
  }

  List<String> names() {
    return List.copyOf(waiting.keySet());
  }

  /** Writes the statuses, and tells the job's Events of what is complete or has failed. */
  void report(List<Saving> outcomes, Events events) {
    for (Saving outcome : outcomes) {
      Savepoint savepoint = waiting.get(outcome.name());
      String holds = outcome.failed() ? Condition.STALLED : Condition.RECONCILING;
      String reason = outcome.failed() ? "SavepointFailed" : "Saving";
      if (outcome.saved() != null) {
        holds = Condition.READY;
        reason = "Saved";
      }
      boolean news =
          savepoint == null
              || write(
                  client,
                  savepoint,
                  outcome.saved(),
                  outcome.claimName(),
                  holds,
                  reason,
                  outcome.message());
      if (news && outcome.failed()) {
        events.warnOnce(
            reason, "The savepoint " + outcome.name() + " failed. " + outcome.message());
      } else if (news && outcome.saved() != null) {
        events.once(reason, outcome.message());
      }
    }
  }

  /** Returns whether it changed the status. It never overwrites one that it has not seen. */
  static boolean write(
      KubernetesClient client,
      Savepoint savepoint,
      @Nullable Snapshot saved,
      @Nullable String claimName,
      String holds,
      String reason,
      String message) {
    long generation = savepoint.getMetadata().getGeneration();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    SavepointStatus status =
        new SavepointStatus(
            generation,
            saved == null ? null : saved.uri(),
            claimName,
            saved == null ? null : saved.time(),
            Condition.exactlyOne(
                holds, reason, message, generation, savepoint.getStatus().conditions(), now));
    if (status.equals(savepoint.getStatus())) {
      return false;
    }
    Savepoint changed = client.getKubernetesSerialization().clone(savepoint);
    changed.setStatus(status);
    try {
      client.resource(changed).updateStatus();
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404 || e.getCode() == 409) {
        return false;
      }
      throw e;
    }
  }
}
