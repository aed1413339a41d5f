package dev.millrace.operator.reconcile;

import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.Savepoint;
import dev.millrace.operator.resource.StreamingJob;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import java.time.Duration;

/**
 * Says so when a Savepoint's job does not exist. If it does, the {@link JobReconciler} serves it.
 */
@ControllerConfiguration(name = "savepoint")
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 15_000)
public final class SavepointReconciler implements Reconciler<Savepoint> {
  private static final Duration WHILE_WAITING = Duration.ofSeconds(15);

  @Override
  public UpdateControl<Savepoint> reconcile(Savepoint savepoint, Context<Savepoint> context) {
    if (savepoint.getStatus().uri() != null) {
      return UpdateControl.noUpdate();
    }
    KubernetesClient client = context.getClient();
    String job = savepoint.getSpec().job();
    String namespace = savepoint.getMetadata().getNamespace();
    if (client.resources(StreamingJob.class).inNamespace(namespace).withName(job).get() == null) {
      SavepointRequests.write(
          client,
          savepoint,
          null,
          null,
          Condition.STALLED,
          "NoJob",
          "There is no StreamingJob %s in this namespace. The savepoint is taken once there is."
              .formatted(job));
    }
    return UpdateControl.<Savepoint>noUpdate().rescheduleAfter(WHILE_WAITING);
  }
}
