package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.model.annotation.LabelSelector;
import io.fabric8.kubernetes.model.annotation.StatusReplicas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the operator last saw. It is also all that the operator remembers. Times are RFC 3339. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record JobStatus(
    @JsonPropertyDescription("The generation of the spec that this status is about.")
        long observedGeneration,
    @JsonPropertyDescription("What the job is doing. Failed means that trying again cannot help.")
        @Nullable Phase phase,
    @StatusReplicas @JsonPropertyDescription("The parallelism that runs now.") int parallelism,
    @LabelSelector @JsonPropertyDescription("Selects the job's pods.") @Nullable String selector,
    @JsonPropertyDescription(
            "The revision that runs now or ran last, as in the pods' label millrace.dev/revision.")
        @Nullable String revision,
    @JsonPropertyDescription("Where the job's state is.") @Nullable Home storage,
    @JsonPropertyDescription(
            "The newest checkpoint or savepoint, from which the job would recover.")
        @Nullable Snapshot lastCheckpoint,
    @JsonPropertyDescription("The newest savepoint.") @Nullable Snapshot lastSavepoint,
    @JsonPropertyDescription("The last handover that completed.")
        @Nullable LastHandover lastHandover,
    @JsonPropertyDescription("How far the current handover has come.") @Nullable Progress progress,
    @JsonPropertyDescription("Which of the spec's one-time requests have been served.")
        @Nullable Handled handled,
    @JsonPropertyDescription("What the autoscaler remembers.")
        @Nullable AutoscalerStatus autoscaler,
    @JsonPropertyDescription("Ready, Reconciling and Stalled. Exactly one of them is true.")
        @Nullable List<Condition> conditions) {

  /** The status of a job that the operator has not looked at. */
  public static final JobStatus UNSEEN =
      new JobStatus(-1, null, 0, null, null, null, null, null, null, null, null, null, null);

  public JobStatus withAutoscaler(@Nullable AutoscalerStatus memory) {
    return new JobStatus(
        observedGeneration,
        phase,
        parallelism,
        selector,
        revision,
        storage,
        lastCheckpoint,
        lastSavepoint,
        lastHandover,
        progress,
        handled,
        memory,
        conditions);
  }

  public @Nullable Condition condition(String type) {
    return conditions == null
        ? null
        : conditions.stream().filter(each -> each.type().equals(type)).findAny().orElse(null);
  }

  public boolean holds(String type) {
    Condition condition = condition(type);
    return condition != null && condition.status().equals("True");
  }

  /** The reason, which all conditions share. */
  public String reason() {
    Condition ready = condition(Condition.READY);
    return ready == null ? "" : ready.reason();
  }

  /** The message, which all conditions share. */
  public String message() {
    Condition ready = condition(Condition.READY);
    return ready == null ? "" : ready.message();
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Home(
      @JsonPropertyDescription("The PersistentVolumeClaim, unless it is a bucket.")
          @Nullable String claimName,
      @JsonPropertyDescription("The job's folder, as the workers see it.") String uri,
      @JsonPropertyDescription(
              "Names this history of the job. Storage that holds another is not used.")
          String lineage,
      @JsonPropertyDescription(
              "Whether the operator chose it. The job then stays there when the operator's default changes.")
          boolean byDefault) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Snapshot(
      @JsonInclude(JsonInclude.Include.NON_DEFAULT)
          @JsonPropertyDescription(
              "Grows with each checkpoint. A self-contained savepoint has none.")
          long id,
      @JsonPropertyDescription("Where it is, as the workers see it. restoreFrom.uri takes it.")
          String uri,
      @JsonPropertyDescription("When it completed.") String time) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record LastHandover(
      @JsonPropertyDescription("Rescale, Upgrade, Restore, Suspend, Resume, Rollback or Delete.")
          String reason,
      @JsonPropertyDescription(
              "How long processing stood still, if the handover began with a savepoint.")
          @Nullable Long pauseMillis) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Progress(
      @JsonPropertyDescription("The step; Done between handovers.") Step step,
      @JsonPropertyDescription("The generation of the spec that the step serves.") long generation,
      @JsonPropertyDescription("The entry of the job log that says what may run.") long assignment,
      @JsonPropertyDescription("From when the step's time-out counts.") String since,
      @JsonPropertyDescription(
              "The revision whose pods were stopped first, and to which a failure goes back.")
          @Nullable String stopped,
      @JsonPropertyDescription("Why the handover is being rolled back.") @Nullable String failure,
      @JsonPropertyDescription("Since when no worker has been able to read the job's storage.")
          @Nullable String blindSince) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Handled(
      @JsonPropertyDescription("A hash of the last restoreFrom that has acted.")
          @Nullable String restoreFrom,
      @JsonPropertyDescription("A hash of the restoreFrom with which the job was created.")
          @Nullable String createdWith,
      @JsonPropertyDescription("Hashes of the values of restoreFrom that have begun to act.")
          @Nullable List<String> restoring,
      @JsonPropertyDescription("The takeOverNonce when the job last owned its storage.")
          @Nullable String takeOverNonce,
      @JsonPropertyDescription("The time up to which no scheduled savepoint is owed.")
          @Nullable String schedule) {}
}
