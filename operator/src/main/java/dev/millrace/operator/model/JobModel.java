package dev.millrace.operator.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Schedule;
import dev.millrace.operator.resource.HandoverSpec;
import dev.millrace.operator.resource.JobSpec;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.RestoreFrom;
import dev.millrace.operator.resource.Savepoint;
import dev.millrace.operator.resource.StreamingJob;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A StreamingJob turned into the handover's goal and into Kubernetes objects, without a client. */
public final class JobModel {
  /** Where each worker mounts the job's claim. */
  static final String VOLUME_PATH = "/data";

  /** Where a pod mounts another claim, from which it restores a savepoint. */
  static final String RESTORE_PATH = "/restore";

  public static final String TOKEN_KEY = "token";

  final JobSpec spec;
  final JobDefaults defaults;
  private final StreamingJob job;
  private final Goal goal;
  private @Nullable String restoreClaim;

  public JobModel(StreamingJob job, JobDefaults defaults) {
    this(job, defaults, name -> null);
  }

  /**
   * @param savepoints finds a Savepoint in the job's namespace by its name
   */
  public JobModel(
      StreamingJob job, JobDefaults defaults, Function<String, @Nullable Savepoint> savepoints) {
    this.job = job;
    this.spec = job.getSpec();
    this.defaults = defaults;
    JobSpec.Storage storage = requireNonNullElse(spec.storage(), new JobSpec.Storage(null, null));
    boolean byDefault = storage.uri() == null && storage.claimName() == null;
    Location location = byDefault ? defaultLocation() : locate(storage);
    String revision = hashRevision(location);
    JobSpec.Savepoints scheduled = spec.savepoints();
    this.goal =
        new Goal(
            uid(),
            job.getMetadata().getGeneration(),
            revision,
            location,
            spec.effectiveParallelism(),
            spec.slotsPerPod(),
            Names.JOB_LABEL + "=" + Names.label(name()),
            job.isMarkedForDeletion(),
            new Goal.Wishes(
                requireNonNullElse(spec.handover(), HandoverSpec.DEFAULT),
                restore(location, revision, savepoints),
                text(spec.takeOverNonce()),
                scheduled == null ? null : new Schedule(scheduled.schedule()),
                scheduled == null ? 0 : scheduled.retain(),
                byDefault));
  }

  public Goal goal() {
    return goal;
  }

  /** The pods that the spec asks for. */
  public RevisionModel revision() {
    return revision(goal.revision());
  }

  /** The pods of any revision that the goal can create. */
  public RevisionModel revision(String revision) {
    if (revision.equals(goal.revision())) {
      return new RevisionModel(this, revision, goal.location(), RevisionModel.Role.WORK, null);
    }
    boolean bare = revision.equals(Goal.BARE);
    if (!bare && !revision.equals(goal.choresRevision())) {
      return new RevisionModel(
          this, revision, goal.location(), RevisionModel.Role.CHORES, restoreClaim);
    }
    JobStatus.Home home = job.getStatus().storage();
    return new RevisionModel(
        this,
        revision,
        home == null ? goal.location() : new Location(home.claimName(), home.uri()),
        bare ? RevisionModel.Role.BARE : RevisionModel.Role.CHORES,
        null);
  }

  /** Whether the job's claim is one that the operator creates. */
  public boolean usesDefaultClaim() {
    return goal.location().claimName() != null
        && (spec.storage() == null || spec.storage().claimName() == null);
  }

  /** It has no owner, so it outlives the job. */
  public PersistentVolumeClaim defaultClaim() {
    return new PersistentVolumeClaimBuilder()
        .withNewMetadata()
        .withName(Names.defaultClaim(name()))
        .withNamespace(namespace())
        .addToLabels(Names.JOB_LABEL, Names.label(name()))
        .endMetadata()
        .withNewSpec()
        .withAccessModes(defaults.claimAccessMode())
        .withStorageClassName(defaults.claimStorageClass())
        .withNewResources()
        .addToRequests("storage", new Quantity(defaults.claimSize()))
        .endResources()
        .endSpec()
        .build();
  }

  public Secret tokenSecret(String token) {
    ObjectMeta metadata = metadata(tokenSecretName()).withOwnerReferences(asOwner()).build();
    return new SecretBuilder()
        .withMetadata(metadata)
        .withImmutable(true)
        .addToStringData(TOKEN_KEY, token)
        .build();
  }

  String tokenSecretName() {
    return Names.derived(name(), "token-" + Names.hash(uid()));
  }

  public String name() {
    return job.getMetadata().getName();
  }

  public String namespace() {
    return job.getMetadata().getNamespace();
  }

  public String uid() {
    return job.getMetadata().getUid();
  }

  ObjectMetaBuilder metadata(String name) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(namespace())
        .addToLabels("app.kubernetes.io/managed-by", "millrace")
        .addToLabels(Names.JOB_LABEL, Names.label(name()))
        .addToLabels(Names.UID_LABEL, uid())
        .addToAnnotations(Names.JOB_ANNOTATION, name());
  }

  OwnerReference asOwner() {
    return new OwnerReferenceBuilder()
        .withApiVersion(job.getApiVersion())
        .withKind(job.getKind())
        .withName(name())
        .withUid(uid())
        .withController(true)
        .build();
  }

  private Location defaultLocation() {
    JobStatus.Home home = job.getStatus().storage();
    if (home != null && home.byDefault()) {
      return new Location(home.claimName(), home.uri());
    }
    String bucket = defaults.storageUri();
    return locate(
        new JobSpec.Storage(
            bucket == null ? null : bucket.replaceFirst("/*$", "/") + namespace() + "/" + name(),
            null));
  }

  private Location locate(JobSpec.Storage storage) {
    String uri =
        requireNonNullElse(storage.uri(), "file:" + VOLUME_PATH + "/millrace/" + name())
            .replaceFirst("/$", "");
    return uri.startsWith("file:")
        ? new Location(
            requireNonNullElse(storage.claimName(), Names.defaultClaim(name())),
            uri.replaceFirst("^file:/+", "file:///"))
        : new Location(null, uri);
  }

  private Goal.@Nullable Restore restore(
      Location location, String revision, Function<String, @Nullable Savepoint> savepoints) {
    RestoreFrom from = spec.restoreFrom();
    if (from == null) {
      return null;
    }
    String name = from.savepoint();
    String key =
        hash(
            List.of(
                requireNonNullElse(name, ""),
                requireNonNullElse(from.uri(), ""),
                requireNonNullElse(text(from.nonce()), "")));
    if (name == null) {
      return new Goal.Restore(key, from.uri(), revision, null);
    }
    Savepoint savepoint = savepoints.apply(name);
    String uri = savepoint == null ? null : savepoint.getStatus().uri();
    if (savepoint == null || uri == null) {
      return new Goal.Restore(
          key,
          null,
          revision,
          "spec.restoreFrom names the Savepoint %s, which %s."
              .formatted(
                  name,
                  savepoint == null
                      ? "does not exist in this namespace. Name another, or give its files as restoreFrom.uri"
                      : "is not Ready yet. The job goes on once it is"));
    }
    String claim = savepoint.getStatus().claimName();
    if (claim == null || claim.equals(location.claimName())) {
      return new Goal.Restore(key, uri, revision, null);
    }
    // A pod of its own mounts the other claim, so that the workers never hold on to it.
    restoreClaim = claim;
    return new Goal.Restore(
        key,
        uri.replace("file://" + VOLUME_PATH + "/", "file://" + RESTORE_PATH + "/"),
        "restore-" + Names.hash(revision + claim),
        null);
  }

  /**
   * Any change to what is hashed restarts every job, so a new field may count only when it is set.
   * The operator's defaults are left out so that a new operator restarts nothing. The UID keeps a
   * job's pods apart from those of a deleted namesake.
   */
  private String hashRevision(Location location) {
    Map<String, Object> shape = new TreeMap<>();
    shape.put("uid", uid());
    JobSpec.Java java = spec.java();
    if (java == null) {
      shape.put("sql", requireNonNullElse(spec.sql(), ""));
    } else {
      shape.put(
          "java",
          List.of(
              java.jar(),
              requireNonNullElse(java.mainClass(), ""),
              requireNonNullElse(java.args(), List.of())));
    }
    shape.put("slotsPerPod", spec.slotsPerPod());
    shape.put("storage", List.of(requireNonNullElse(location.claimName(), ""), location.uri()));
    shape.put("options", WorkerPod.options(spec));
    ResourceRequirements resources = spec.resources();
    if (resources != null) {
      resources.getLimits().forEach((key, amount) -> shape.put("limits." + key, amount));
      resources.getRequests().forEach((key, amount) -> shape.put("requests." + key, amount));
    }
    putIfSet(shape, "image", spec.image());
    putIfSet(shape, "env", spec.env());
    putIfSet(shape, "envFrom", spec.envFrom());
    putIfSet(shape, "jars", spec.jars());
    putIfSet(shape, "podTemplate", spec.podTemplate());
    putIfSet(shape, "restartNonce", text(spec.restartNonce()));
    return hash(shape);
  }

  private static void putIfSet(Map<String, Object> shape, String key, @Nullable Object value) {
    if (value != null && !value.equals(List.of())) {
      shape.put(key, value);
    }
  }

  private static String hash(Object value) {
    try {
      return Names.hash(new String(Templates.JSON.writeValueAsBytes(value), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable String text(@Nullable IntOrString nonce) {
    return nonce == null ? null : Objects.toString(nonce.getValue());
  }
}
