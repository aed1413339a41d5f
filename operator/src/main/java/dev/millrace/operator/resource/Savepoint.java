package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** Asks for one savepoint. It has no finalizer, since deleting it keeps the files. */
@Group("millrace.dev")
@Version("v1alpha1")
@JsonClassDescription(
    "Asks for a self-contained savepoint of a StreamingJob. Deleting it keeps the files.")
@AdditionalPrinterColumn(name = "Job", jsonPath = ".spec.job")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(
    name = "Reason",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "URI", jsonPath = ".status.uri")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class Savepoint extends CustomResource<SavepointSpec, SavepointStatus>
    implements Namespaced {
  @Override
  @Required
  @JsonPropertyDescription("Whose state to save.")
  public SavepointSpec getSpec() {
    return super.getSpec();
  }

  @Override
  @Default("{\"observedGeneration\": -1}")
  @JsonPropertyDescription("What has come of the request.")
  public SavepointStatus getStatus() {
    return status == null ? SavepointStatus.UNSEEN : status;
  }
}
