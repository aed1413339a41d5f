package dev.millrace.operator.reconcile;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Observation.Obstacle;
import dev.millrace.operator.model.JobModel;
import dev.millrace.operator.model.RevisionModel;
import dev.millrace.runtime.control.ControlApi;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the handover's actions. */
final class Actions {
  /** Bad request, forbidden, too large and invalid: asking again will not help. */
  private static final Set<Integer> REJECTIONS = Set.of(400, 403, 413, 422);

  private final KubernetesClient client;
  private final JobModel job;
  private final JobPods pods;
  private final Events events;

  Actions(KubernetesClient client, JobModel job, JobPods pods, Events events) {
    this.client = client;
    this.job = job;
    this.pods = pods;
    this.events = events;
  }

  /** Returns what kept pods from being created, if anything did. */
  @Nullable Obstacle perform(List<Action> actions) {
    Obstacle obstacle = null;
    for (Action action : actions) {
      if (action instanceof Action.Scale scale && scale.revision().equals(job.goal().revision())) {
        obstacle = provide(job.revision(), pods.statefulSet(scale.revision()), scale.replicas());
      } else if (action instanceof Action.Scale scale) {
        resize(pods.statefulSet(scale.revision()), scale.replicas());
      } else if (action instanceof Action.StartChore chore) {
        obstacle = provide(job.chore(chore.location()), pods.statefulSet(Group.CHORE), 1);
      } else if (action instanceof Action.Remove remove) {
        client.resource(pods.statefulSet(remove.revision())).delete();
      } else if (action instanceof Action.HandOver handOver) {
        pods.post(handOver.pod(), ControlApi.HANDOVER, handOver.request());
      } else if (action instanceof Action.Assign assign) {
        pods.post(assign.pod(), ControlApi.ASSIGN, assign.request());
      } else if (action instanceof Action.Release release) {
        pods.post(release.pod(), ControlApi.RELEASE, Map.of());
      } else if (action instanceof Action.LetGo) {
        // A chore has no owner to collect it, and may be too new for the cache.
        client.resource(job.chore(job.goal().location()).statefulSet(false)).delete();
      }
    }
    return obstacle;
  }

  private @Nullable Obstacle provide(
      RevisionModel revision, @Nullable StatefulSet cached, int replicas) {
    try {
      String claimName = revision.location().claimName();
      PersistentVolumeClaim claim =
          job.usesDefaultClaim() && !revision.isChore()
              ? getOrCreate(job.defaultClaim())
              : client
                  .persistentVolumeClaims()
                  .inNamespace(job.namespace())
                  .withName(claimName)
                  .get();
      if (claim == null || claim.isMarkedForDeletion()) {
        return new Obstacle(
            "The claim " + claimName + (claim == null ? " does not exist." : " is being deleted."),
            true);
      }
      List<String> modes = claim.getSpec().getAccessModes();
      boolean oneNode = !modes.contains("ReadWriteMany");
      if (oneNode && !modes.contains("ReadWriteOnce")) {
        return new Obstacle(
            "The claim %s is %s, but several pods must write to it. Use one that is ReadWriteOnce or ReadWriteMany."
                .formatted(claimName, String.join(", ", modes)),
            false);
      }
      StatefulSet set = cached != null ? cached : getOrCreate(revision.statefulSet(oneNode));
      if (!revision.isChore()) {
        getOrCreate(job.tokenSecret(Tokens.generate()));
        if (oneNode && cached == null) {
          events.once(
              "OneNode",
              "The claim "
                  + claimName
                  + " is ReadWriteOnce, so the job's pods stay on one node and cannot outgrow it.");
        }
      }
      provideSecret(revision.secret(set, Tokens.generate()));
      resize(set, replicas);
      return null;
    } catch (KubernetesClientException e) {
      Status status = e.getStatus();
      if (status == null || !REJECTIONS.contains(e.getCode())) {
        throw e;
      }
      boolean terminating =
          status.getDetails() != null
              && status.getDetails().getCauses().stream()
                  .anyMatch(cause -> "NamespaceTerminating".equals(cause.getReason()));
      return new Obstacle(status.getMessage(), terminating);
    }
  }

  /** A revision that comes back may find its Secret still waiting to be collected. */
  private void provideSecret(Secret wanted) {
    Secret found = getOrCreate(wanted);
    var owners = wanted.getMetadata().getOwnerReferences();
    if (!found.getMetadata().getOwnerReferences().equals(owners)) {
      found.getMetadata().setOwnerReferences(owners);
      client.resource(found).update();
    }
  }

  private void resize(@Nullable StatefulSet set, int replicas) {
    if (set != null && set.getSpec().getReplicas() != replicas) {
      client
          .resource(set)
          .patch(
              PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"replicas\":" + replicas + "}}");
    }
  }

  private <T extends HasMetadata> T getOrCreate(T wanted) {
    T found = client.resource(wanted).get();
    return found != null ? found : client.resource(wanted).create();
  }
}
