package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource. The CRD in {@code crds/} is generated from this package. */
@Group("millrace.dev")
@Version("v1alpha1")
@ShortNames("sj")
@JsonClassDescription("A stream processing job with exactly-once state.")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "Reason",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
    name = "Parallelism",
    jsonPath = ".status.parallelism",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Checkpoint",
    jsonPath = ".status.lastCheckpoint.time",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
    name = "Message",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].message",
    priority = 1)
public final class StreamingJob extends CustomResource<JobSpec, JobStatus> implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription("What should run.")
  public JobSpec getSpec() {
    return super.getSpec();
  }

  // Flux takes a resource without a status for a healthy one.
  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("What runs, as the operator last saw it.")
  public JobStatus getStatus() {
    return status == null ? JobStatus.UNSEEN : status;
  }

  /** Leaves out the spec, whose SQL may hold passwords. */
  @Override
  public String toString() {
    return "StreamingJob " + getMetadata().getNamespace() + "/" + getMetadata().getName();
  }
}
