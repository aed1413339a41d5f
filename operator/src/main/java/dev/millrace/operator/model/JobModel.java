package dev.millrace.operator.model;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.resource.JobSpec;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.util.Json;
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
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A StreamingJob turned into the handover's goal and into Kubernetes objects, without a client. */
public final class JobModel {
  /** Where each worker mounts the job's claim. */
  static final String VOLUME_PATH = "/data";

  public static final String TOKEN_KEY = "token";

  private final StreamingJob job;
  private final JobSpec spec;
  private final JobDefaults defaults;
  private final Location location;
  private final String revision;

  public JobModel(StreamingJob job, JobDefaults defaults) {
    this.job = job;
    this.spec = job.getSpec();
    this.defaults = defaults;
    this.location = locate(job.getMetadata().getName(), spec);
    this.revision = hashRevision();
  }

  public Goal goal() {
    return new Goal(
        uid(),
        job.getMetadata().getGeneration(),
        revision,
        location,
        spec.effectiveParallelism(),
        spec.slotsPerPod(),
        Names.JOB_LABEL + "=" + Names.label(name()),
        job.isMarkedForDeletion());
  }

  /** The pods that the spec asks for. */
  public RevisionModel revision() {
    return new RevisionModel(
        this,
        revision,
        Names.derived(name(), revision),
        location,
        spec,
        requireNonNullElse(spec.image(), defaults.image()));
  }

  /** The pod that releases storage. It takes nothing from the spec, which may be what is broken. */
  public RevisionModel chore(Location storage) {
    JobSpec plain =
        new JobSpec(
            "-- Runs nothing.\n",
            null,
            null,
            1,
            1,
            1,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            false,
            null,
            null,
            null,
            null,
            null,
            null);
    String name = Names.derived(name(), Group.CHORE + "-" + Names.hash(uid()));
    return new RevisionModel(this, Group.CHORE, name, storage, plain, defaults.image());
  }

  public boolean usesDefaultClaim() {
    return spec.storage() == null || spec.storage().claimName() == null;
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

  private static Location locate(String name, JobSpec spec) {
    JobSpec.Storage storage = requireNonNullElse(spec.storage(), new JobSpec.Storage(null, null));
    String path =
        storage.uri() == null
            ? VOLUME_PATH + "/millrace/" + name
            : storage.uri().replaceFirst("^file:/+", "/").replaceFirst("/$", "");
    return new Location(
        requireNonNullElse(storage.claimName(), Names.defaultClaim(name)), "file://" + path);
  }

  /**
   * Any change to what is hashed restarts every job, so a new field may count only when it is set.
   * The default image is left out so that a new operator restarts nothing. The UID keeps a job's
   * pods apart from those of a deleted namesake.
   */
  private String hashRevision() {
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
    shape.put("storage", List.of(location.claimName(), location.uri()));
    shape.put("options", RevisionModel.options(spec));
    if (spec.image() != null) {
      shape.put("image", spec.image());
    }
    ResourceRequirements resources = spec.resources();
    if (resources != null) {
      resources.getLimits().forEach((key, amount) -> shape.put("limits." + key, amount));
      resources.getRequests().forEach((key, amount) -> shape.put("requests." + key, amount));
    }
    if (spec.env() != null && !spec.env().isEmpty()) {
      shape.put("env", spec.env());
    }
    return Names.hash(new String(Json.write(shape), StandardCharsets.UTF_8));
  }
}
