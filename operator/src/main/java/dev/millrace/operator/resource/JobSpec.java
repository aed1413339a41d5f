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
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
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
@ValidationRule(
    value = "!has(self.autoscaling) || self.autoscaling.max <= self.maxParallelism",
    message = "autoscaling.max must not exceed maxParallelism")
public record JobSpec(
    @Size(min = 1, max = 250_000)
        @JsonPropertyDescription("The SQL script. All its INSERT statements form one job.")
        @Nullable String sql,
    @JsonPropertyDescription("A Java program, instead of sql.") @Nullable Java java,
    @Size(max = 64)
        @JsonPropertyDescription(
            "Further jars, with functions, drivers or connectors. Each is an absolute path in the image or on a volume, or an https or s3 URI.")
        @Nullable List<String> jars,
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
            "The number of key groups, and so the cap on parallelism. Changing it regroups the state, in a slower handover.")
        int maxParallelism,
    @Size(min = 1, max = 1024)
        @Pattern("^\\S+$")
        @JsonPropertyDescription(
            "The workers' image. By default, the operator's. A revision keeps the image that it began with.")
        @Nullable String image,
    @JsonPropertyDescription(
            "Each worker's resources, as in a pod. By default, 512Mi of memory as request and limit, and requests for 100m of CPU and 1Gi of ephemeral-storage. State that outgrows memory goes to local disk, up to the ephemeral-storage limit or else 10Gi.")
        @Nullable ResourceRequirements resources,
    @Size(max = 256)
        @JsonPropertyDescription(
            "Each worker's environment variables, as in a pod. ${env:NAME} in a table option reads one.")
        @Nullable List<EnvVar> env,
    @Size(max = 64)
        @JsonPropertyDescription("Secrets and ConfigMaps whose keys become variables, as in a pod.")
        @Nullable List<EnvFromSource> envFrom,
    @JsonPropertyDescription(
            "Merged into each pod. The engine's container is named worker, and lists merge by name.")
        @Nullable PodTemplate podTemplate,
    @JsonPropertyDescription(
            "Where checkpoints and savepoints live. By default, in the operator's default storage, or else on a claim NAME-state that the operator creates and never deletes.")
        @Nullable Storage storage,
    @JsonPropertyDescription(
            "How checkpoints are taken. If left out, config or the script's SET decides, and else 10s and 3 apply.")
        @Nullable Checkpoints checkpoints,
    @JsonPropertyDescription("Self-contained savepoints on a schedule.")
        @Nullable Savepoints savepoints,
    @Default("false")
        @JsonPropertyDescription("Takes a savepoint and removes the pods, until it is false again.")
        boolean suspend,
    @Default("{}")
        @JsonPropertyDescription("How the job moves to new pods when it is upgraded or rescaled.")
        @Nullable HandoverSpec handover,
    @JsonPropertyDescription(
            "Any number or text. Changing it hands the job over to new pods, which pick up changed Secrets, tags, jars and a newer default image.")
        @Nullable IntOrString restartNonce,
    @JsonPropertyDescription(
            "Any number or text. Changing it takes over storage that another StreamingJob has not released, and stops that job.")
        @Nullable IntOrString takeOverNonce,
    @JsonPropertyDescription(
            "Replaces the job's state. It acts once for each distinct value, which the storage remembers, so it can stay in the manifest.")
        @Nullable RestoreFrom restoreFrom,
    @JsonPropertyDescription(
            "Lets the operator set parallelism from backlog and busy time. Leave parallelism out of the manifest.")
        @Nullable Autoscaling autoscaling,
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

  /** A jar: an absolute path, or an https or s3 URI. */
  public static final String JAR = "^(/[^\\n]*[.]jar|(https|s3)://[^/@\\s]+/\\S+)$";

  static final String DURATION = "^([1-9][0-9]{1,8} ?ms|[1-9][0-9]{0,5} ?(s|m|min|h|d))$";

  private static final String MINUTE = "[0-5]?[0-9]";
  private static final String HOUR = "([01]?[0-9]|2[0-3])";
  private static final String DAY = "(0?[1-9]|[12][0-9]|3[01])";
  private static final String MONTH =
      "(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
  private static final String WEEKDAY = "([0-7]|sun|mon|tue|wed|thu|fri|sat)";

  /** Closes a cron field's range, and allows a step after it. */
  private static final String END = ")?)(/[1-9][0-9]?)?";

  private static final String MINUTES = "([*]|" + MINUTE + "(-" + MINUTE + END;
  private static final String HOURS = "([*]|" + HOUR + "(-" + HOUR + END;
  private static final String DAYS = "([*?]|" + DAY + "(-" + DAY + END;
  private static final String MONTHS = "([*]|" + MONTH + "(-" + MONTH + END;
  private static final String WEEKDAYS = "([*?]|" + WEEKDAY + "(-" + WEEKDAY + END;

  public static final String CRON =
      "(?i)^ *(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|"
          + (MINUTES + "(," + MINUTES + ")* +")
          + (HOURS + "(," + HOURS + ")* +")
          + (DAYS + "(," + DAYS + ")* +")
          + (MONTHS + "(," + MONTHS + ")* +")
          + (WEEKDAYS + "(," + WEEKDAYS + ")*) *$");

  /** What should run now: 0 for a suspended job, and never more than there are key groups. */
  public int effectiveParallelism() {
    return suspend ? 0 : Math.min(parallelism, maxParallelism);
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Java(
      @Required
          @Size(max = 2048)
          @Pattern(JAR)
          @JsonPropertyDescription(
              "The jar: an absolute path in the image or on a volume, or an https or s3 URI. A revision keeps to the content that it first saw; change restartNonce to take up new content.")
          String jar,
      @Size(min = 1, max = 1024)
          @JsonPropertyDescription(
              "The class whose main builds the job. By default, the jar's Main-Class.")
          @Nullable String mainClass,
      @Size(max = 256) @JsonPropertyDescription("The arguments of main.")
          @Nullable List<String> args) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  @ValidationRule(
      value = "!has(self.uri) || !has(self.claimName) || self.uri.startsWith('file:')",
      message = "an s3 uri needs no claimName; to mount a claim as well, use podTemplate")
  public record Storage(
      @Size(max = 1024)
          @ValidationRule(
              value =
                  "self.matches('^(file:(//)?/data|s3://[a-z0-9][a-z0-9.-]+)(/[.]?[A-Za-z0-9_=-][A-Za-z0-9_.=-]*)+/?$')",
              message =
                  "must name a folder in letters, digits, '.', '_', '=' and '-', such as s3://bucket/orders or, on the job's claim, file:///data/orders")
          @JsonPropertyDescription(
              "The job's own folder: s3://BUCKET/PATH, or a file: URI below /data, where the claim is mounted. On a claim it is file:///data/millrace/NAME by default.")
          @Nullable String uri,
      @Size(max = 253)
          @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
          @JsonPropertyDescription(
              "An existing PersistentVolumeClaim, which each worker mounts at /data. Several jobs can share one.")
          @Nullable String claimName) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Checkpoints(
      @Default("10s")
          @Size(max = 32)
          @Pattern(DURATION)
          @JsonPropertyDescription(
              "The time between checkpoints, such as 500ms, 10s, 5min or 1h; at least 10ms. Exactly-once sinks publish once per checkpoint.")
          String interval,
      @Default("3") @Min(1) @Max(1000) @JsonPropertyDescription("How many checkpoints to keep.")
          int retain) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Savepoints(
      @Required
          @Size(max = 128)
          @ValidationRule(
              value = "self.matches('" + CRON + "')",
              message = "must be five cron fields, such as '0 */6 * * *', or a word such as @daily")
          @JsonPropertyDescription(
              "When to take one, in cron syntax and UTC: minute, hour, day of month, month and day of week.")
          String schedule,
      @Default("3")
          @Min(1)
          @Max(1000)
          @JsonPropertyDescription(
              "How many scheduled savepoints to keep. Those that a Savepoint resource asked for are never deleted.")
          int retain) {}

  /** Leaves out the SQL, which may hold passwords. */
  @Override
  public String toString() {
    return "JobSpec[parallelism=" + parallelism + "]";
  }
}
