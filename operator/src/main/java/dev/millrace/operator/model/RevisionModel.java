package dev.millrace.operator.model;

import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Worker;
import dev.millrace.operator.resource.JobSpec;
import dev.millrace.runtime.control.ControlApi;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The StatefulSet of one revision, and the Secret that holds its program. */
public final class RevisionModel {
  static final String CONTAINER = "worker";

  private static final String PROGRAM_FOLDER = "/etc/millrace";
  private static final String PROGRAM_KEY = "job.sql";
  private static final String POD_NAME = "MILLRACE_POD_NAME";
  private static final String POD_IP = "MILLRACE_POD_IP";
  private static final long USER = 10001;
  private static final long LOST_NODE_SECONDS = 30;

  private final JobModel job;
  private final String revision;
  private final String name;
  private final Location location;
  private final JobSpec spec;
  private final String image;

  RevisionModel(
      JobModel job, String revision, String name, Location location, JobSpec spec, String image) {
    this.job = job;
    this.revision = revision;
    this.name = name;
    this.location = location;
    this.spec = spec;
    this.image = image;
  }

  /** Reads back what {@link #statefulSet} wrote. */
  public static Group group(StatefulSet set, List<Worker> workers) {
    Map<String, String> annotations = set.getMetadata().getAnnotations();
    return new Group(
        required(set.getMetadata().getLabels(), Names.REVISION_LABEL),
        new Location(
            required(annotations, Names.CLAIM_ANNOTATION),
            required(annotations, Names.STORAGE_ANNOTATION)),
        Integer.parseInt(required(annotations, Names.SLOTS_ANNOTATION)),
        set.getSpec().getReplicas(),
        workers);
  }

  private static String required(Map<String, String> marks, String key) {
    return Objects.requireNonNull(marks.get(key), () -> "A job's StatefulSet has lost " + key);
  }

  public String name() {
    return name;
  }

  public Location location() {
    return location;
  }

  /**
   * A chore runs while its job is being deleted, when a foreground deletion would collect whatever
   * the job owns. So it has no owner, and a token of its own.
   */
  public boolean isChore() {
    return revision.equals(Group.CHORE);
  }

  /**
   * Has no replicas, since its Secret must come first.
   *
   * @param oneNode whether the claim can be mounted on only one node at a time
   */
  public StatefulSet statefulSet(boolean oneNode) {
    ObjectMetaBuilder metadata =
        job.metadata(name)
            .addToLabels(Names.REVISION_LABEL, revision)
            .addToLabels(Names.CLAIM_LABEL, Names.label(location.claimName()));
    var pod = new ObjectMetaBuilder(metadata.build()).withName(null).withNamespace(null).build();
    metadata
        .addToAnnotations(Names.SLOTS_ANNOTATION, Integer.toString(spec.slotsPerPod()))
        .addToAnnotations(Names.CLAIM_ANNOTATION, location.claimName())
        .addToAnnotations(Names.STORAGE_ANNOTATION, location.uri());
    if (!isChore()) {
      metadata.withOwnerReferences(job.asOwner());
    }
    return new StatefulSetBuilder()
        .withMetadata(metadata.build())
        .withNewSpec()
        .withReplicas(0)
        .withServiceName(name)
        .withPodManagementPolicy("Parallel")
        .withNewUpdateStrategy()
        .withType("OnDelete")
        .endUpdateStrategy()
        .withNewSelector()
        .addToMatchLabels(Names.UID_LABEL, job.uid())
        .addToMatchLabels(Names.REVISION_LABEL, revision)
        .endSelector()
        .withNewTemplate()
        .withMetadata(pod)
        .withSpec(pod(oneNode))
        .endTemplate()
        .endSpec()
        .build();
  }

  /**
   * The program, which may hold passwords. It goes when its StatefulSet does.
   *
   * @param choreToken stored only for a chore
   */
  public Secret secret(StatefulSet owner, String choreToken) {
    return new SecretBuilder()
        .withMetadata(
            job.metadata(name)
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(name)
                .withUid(owner.getMetadata().getUid())
                .endOwnerReference()
                .build())
        .withImmutable(true)
        .addToStringData(PROGRAM_KEY, Objects.requireNonNullElse(spec.sql(), ""))
        .addToStringData(isChore() ? Map.of(JobModel.TOKEN_KEY, choreToken) : Map.of())
        .build();
  }

  /** The engine options that the spec sets. */
  static SortedMap<String, String> options(JobSpec spec) {
    SortedMap<String, String> options = new TreeMap<>();
    if (spec.config() != null) {
      options.putAll(spec.config());
    }
    options.put("pipeline.max-parallelism", Integer.toString(spec.maxParallelism()));
    if (spec.checkpoints() != null) {
      options.put("execution.checkpointing.interval", spec.checkpoints().interval());
      options.put(
          "execution.checkpointing.num-retained", Integer.toString(spec.checkpoints().retain()));
    }
    return options;
  }

  private PodSpec pod(boolean oneNode) {
    return new PodSpecBuilder()
        .withAutomountServiceAccountToken(false)
        .withEnableServiceLinks(false)
        .withAffinity(oneNode ? besideTheClaim() : null)
        .withTolerations(
            briefly("node.kubernetes.io/unreachable"), briefly("node.kubernetes.io/not-ready"))
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withRunAsUser(USER)
        .withRunAsGroup(USER)
        .withFsGroup(USER)
        .withFsGroupChangePolicy("OnRootMismatch")
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext()
        .withContainers(container())
        .addNewVolume()
        .withName("data")
        .withNewPersistentVolumeClaim(location.claimName(), false)
        .endVolume()
        .addNewVolume()
        .withName("program")
        .withNewSecret()
        .withSecretName(name)
        .endSecret()
        .endVolume()
        .addNewVolume()
        .withName("tmp")
        .withNewEmptyDir()
        .endEmptyDir()
        .endVolume()
        .build();
  }

  private Container container() {
    return new ContainerBuilder()
        .withName(CONTAINER)
        .withImage(image)
        .withArgs(arguments())
        .withEnv(environment())
        .withResources(resources())
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .addNewPort()
        .withName("control")
        .withContainerPort(ControlApi.DEFAULT_CONTROL_PORT)
        .endPort()
        .addNewPort()
        .withName("data")
        .withContainerPort(ControlApi.DEFAULT_DATA_PORT)
        .endPort()
        .withStartupProbe(probe(2, 150))
        .withLivenessProbe(probe(5, 6))
        .withNewSecurityContext()
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .endSecurityContext()
        .addNewVolumeMount()
        .withName("data")
        .withMountPath(JobModel.VOLUME_PATH)
        .endVolumeMount()
        .addNewVolumeMount()
        .withName("program")
        .withMountPath(PROGRAM_FOLDER)
        .withReadOnly(true)
        .endVolumeMount()
        .addNewVolumeMount()
        .withName("tmp")
        .withMountPath("/tmp")
        .endVolumeMount()
        .build();
  }

  private List<String> arguments() {
    List<String> arguments = new ArrayList<>(List.of("worker"));
    JobSpec.Java java = spec.java();
    arguments.add(
        "--program=" + (java == null ? PROGRAM_FOLDER + "/" + PROGRAM_KEY : literal(java.jar())));
    arguments.add("--storage=" + location.uri());
    arguments.add("--resource=" + job.uid());
    arguments.add("--revision=" + revision);
    arguments.add("--index=$(" + POD_NAME + ")");
    arguments.add("--slots=" + spec.slotsPerPod());
    arguments.add("--host=$(" + POD_IP + ")");

    options(spec).forEach((key, value) -> arguments.add(literal("-D" + key + "=" + value)));
    if (java != null && java.mainClass() != null) {
      arguments.add("--main-class=" + literal(java.mainClass()));
    }
    if (java != null && java.args() != null) {
      arguments.add("--");
      java.args().forEach(argument -> arguments.add(literal(argument)));
    }
    return arguments;
  }

  /** Kubernetes expands $(NAME) in arguments unless the dollar is doubled. */
  private static String literal(String argument) {
    return argument.replace("$", "$$");
  }

  private List<EnvVar> environment() {
    List<EnvVar> own =
        List.of(
            fromField(POD_NAME, "metadata.name"),
            fromField(POD_IP, "status.podIP"),
            new EnvVarBuilder()
                .withName(ControlApi.TOKEN_VARIABLE)
                .withNewValueFrom()
                .withNewSecretKeyRef(
                    JobModel.TOKEN_KEY, isChore() ? name : job.tokenSecretName(), false)
                .endValueFrom()
                .build());
    List<EnvVar> all = new ArrayList<>(own);
    for (EnvVar variable : Objects.requireNonNullElse(spec.env(), List.<EnvVar>of())) {
      if (own.stream().noneMatch(reserved -> reserved.getName().equals(variable.getName()))) {
        all.add(variable);
      }
    }
    return all;
  }

  /** There is always a memory limit, because the JVM sizes itself by it. */
  private ResourceRequirements resources() {
    ResourceRequirements given =
        Objects.requireNonNullElse(spec.resources(), new ResourceRequirements());
    Map<String, Quantity> requests = new TreeMap<>(given.getRequests());
    Map<String, Quantity> limits = new TreeMap<>(given.getLimits());
    limits.putIfAbsent("memory", requests.getOrDefault("memory", new Quantity("512Mi")));
    requests.putIfAbsent("memory", limits.get("memory"));
    if (!limits.containsKey("cpu")) {
      requests.putIfAbsent("cpu", new Quantity("100m"));
    }
    return new ResourceRequirementsBuilder().withRequests(requests).withLimits(limits).build();
  }

  /** The scheduler waives this for the first pod, which matches its own term. */
  private Affinity besideTheClaim() {
    return new AffinityBuilder()
        .withNewPodAffinity()
        .addNewRequiredDuringSchedulingIgnoredDuringExecution()
        .withTopologyKey("kubernetes.io/hostname")
        .withNewLabelSelector()
        .addToMatchLabels(Names.CLAIM_LABEL, Names.label(location.claimName()))
        .endLabelSelector()
        .endRequiredDuringSchedulingIgnoredDuringExecution()
        .endPodAffinity()
        .build();
  }

  private static Toleration briefly(String taint) {
    return new Toleration("NoExecute", taint, "Exists", LOST_NODE_SECONDS, null);
  }

  private static Probe probe(int periodSeconds, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath(ControlApi.HEALTH)
        .withNewPort("control")
        .endHttpGet()
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(5)
        .withFailureThreshold(failures)
        .build();
  }

  private static EnvVar fromField(String name, String path) {
    return new EnvVarBuilder()
        .withName(name)
        .withNewValueFrom()
        .withNewFieldRef()
        .withFieldPath(path)
        .endFieldRef()
        .endValueFrom()
        .build();
  }
}
