package dev.millrace.operator.resource;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.model.annotation.SpecReplicas;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the user asks for. The API server fills in the defaults and enforces the bounds. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(
    value = "has(self.sql) != has(self.java)",
    message = "give exactly one of sql and java")
public record JobSpec(
    @Size(min = 1, max = 250_000)
        @JsonPropertyDescription("The SQL script. All its INSERT statements form one job.")
        @Nullable String sql,
    @JsonPropertyDescription("A Java program, instead of sql.") @Nullable Java java,
    @SpecReplicas
        @Default("1")
        @Min(0)
        @Max(32768)
        @JsonPropertyDescription(
            "How many subtasks run each operator, capped by maxParallelism. 0 takes a savepoint and removes the pods.")
        int parallelism,
    @Default("1")
        @Min(1)
        @Max(1024)
        @JsonPropertyDescription(
            "Subtasks in each pod. There are ceil(parallelism / slotsPerPod) pods.")
        int slotsPerPod,
    @Default("720")
        @Min(1)
        @Max(32768)
        @JsonPropertyDescription(
            "The number of key groups, and so the cap on parallelism. It cannot change once the job has state.")
        int maxParallelism,
    @Size(min = 1, max = 1024)
        @Pattern("^\\S+$")
        @JsonPropertyDescription("The workers' image. By default, the operator's.")
        @Nullable String image,
    @JsonPropertyDescription(
            "Each worker's resources, as in a pod. By default, 512Mi of memory as request and limit, and a request for 100m of CPU.")
        @Nullable ResourceRequirements resources,
    @Size(max = 256) @JsonPropertyDescription("Each worker's environment variables, as in a pod.")
        @Nullable List<EnvVar> env,
    @JsonPropertyDescription(
            "Where checkpoints and savepoints live. By default, in a claim that the operator creates and never deletes.")
        @Nullable Storage storage,
    @JsonPropertyDescription(
            "How checkpoints are taken. If left out, config or the script's SET decides, and else 10s and 3 apply.")
        @Nullable Checkpoints checkpoints,
    @Size(max = 256)
        @ValidationRule(
            value = "!('parallelism.default' in self)",
            message = "set spec.parallelism instead of parallelism.default")
        @ValidationRule(
            value = "!('pipeline.max-parallelism' in self)",
            message = "set spec.maxParallelism instead of pipeline.max-parallelism")
        @ValidationRule(
            value = "!('execution.checkpointing.dir' in self)",
            message = "set spec.storage instead of execution.checkpointing.dir")
        @JsonPropertyDescription(
            "Engine options, under Flink's key where Flink has one. They win over the script's SET.")
        @Nullable Map<String, String> config) {

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Java(
      @Required
          @Size(max = 1024)
          @Pattern("^/.*[.]jar$")
          @JsonPropertyDescription(
              "The jar's absolute path, in the image or below /data. Give each version a path or an image of its own.")
          String jar,
      @Size(min = 1, max = 1024)
          @JsonPropertyDescription(
              "The class whose main builds the job. By default, the jar's Main-Class.")
          @Nullable String mainClass,
      @Size(max = 256) @JsonPropertyDescription("The arguments of main.")
          @Nullable List<String> args) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Storage(
      @Size(max = 1024)
          @ValidationRule(
              value = "self.matches('^file:(//)?/data(/[.]?[A-Za-z0-9_-][A-Za-z0-9_.-]*)+/?$')",
              message =
                  "must name a folder on the job's volume in letters, digits, '.', '_' and '-', such as file:///data/state; other schemes are not supported")
          @JsonPropertyDescription(
              "The job's folder on the volume, as a file: URI below /data. By default, file:///data/millrace/NAME.")
          @Nullable String uri,
      @Size(max = 253)
          @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
          @JsonPropertyDescription(
              "An existing PersistentVolumeClaim, which each worker mounts at /data. By default, the operator creates NAME-state.")
          @Nullable String claimName) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Checkpoints(
      @Default("10s")
          @Size(max = 32)
          @Pattern("^([1-9][0-9]{1,8} ?ms|[1-9][0-9]{0,5} ?(s|m|min|h|d))$")
          @JsonPropertyDescription(
              "The time between checkpoints, such as 500ms, 10s, 5min or 1h; at least 10ms. Exactly-once sinks publish once per checkpoint.")
          String interval,
      @Default("3") @Min(1) @Max(1000) @JsonPropertyDescription("How many checkpoints to keep.")
          int retain) {}

  /** Leaves out the SQL, which may hold passwords. */
  @Override
  public String toString() {
    return "JobSpec[parallelism=" + parallelism + "]";
  }
}
