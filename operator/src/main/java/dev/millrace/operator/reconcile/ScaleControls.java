package dev.millrace.operator.reconcile;

import dev.millrace.operator.autoscale.Autoscaler;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.metrics.JobFigures;
import io.fabric8.kubernetes.api.model.autoscaling.v1.Scale;
import io.fabric8.kubernetes.api.model.autoscaling.v1.ScaleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** What the autoscaler reaches during one reconciliation. */
record ScaleControls(
    KubernetesClient client,
    StreamingJob job,
    @Nullable String revision,
    JobPods pods,
    Events events)
    implements Autoscaler.Controls {

  @Override
  public @Nullable JobFigures figures() {
    return revision == null ? null : pods.figures(revision);
  }

  @Override
  public boolean scale(int parallelism) {
    Scale scale =
        new ScaleBuilder()
            .withNewMetadata()
            .withNamespace(job.getMetadata().getNamespace())
            .withName(job.getMetadata().getName())
            // So that no edit since the job was read is overruled.
            .withResourceVersion(job.getMetadata().getResourceVersion())
            .endMetadata()
            .withNewSpec(parallelism)
            .build();
    try {
      client.resource(job).scale(scale);
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void tell(boolean warning, String reason, String message) {
    events.decided(warning, reason, message);
  }
}
