package dev.millrace.operator.cluster;

import static org.awaitility.Awaitility.await;

import dev.millrace.operator.model.Names;
import dev.millrace.operator.resource.Condition;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.util.Json;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A namespace that enforces the restricted Pod Security Standard, and what a user does in it. */
final class TestNamespace implements AutoCloseable {
  private static final String TOOLBOX =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: toolbox}
      spec:
        terminationGracePeriodSeconds: 1
        securityContext: {runAsNonRoot: true, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
        volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]
        containers:
          - name: shell
            image: %s
            command: [bash, -c, %s]
            volumeMounts: [{name: data, mountPath: /data}]
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      """;

  final Cluster cluster;
  final String name;

  TestNamespace(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
  }

  static ConditionFactory patiently() {
    return await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .atMost(Cluster.PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(700));
  }

  String kubectl(String... arguments) {
    return cluster.kubectl(name, "", arguments).orFail();
  }

  Shell.Result tryApply(String job, Map<String, ?> spec) {
    Map<String, ?> manifest =
        Map.of(
            "apiVersion",
            "millrace.dev/v1alpha1",
            "kind",
            "StreamingJob",
            "metadata",
            Map.of("name", job),
            "spec",
            spec);
    return cluster.kubectl(name, json(manifest), "apply", "-f", "-");
  }

  void apply(String job, Map<String, ?> spec) {
    tryApply(job, spec).orFail();
  }

  void edit(String job, Map<String, ?> spec) {
    kubectl("patch", "sj", job, "--type=merge", "--patch", json(Map.of("spec", spec)));
  }

  void applyYaml(String manifest) {
    cluster.kubectl(name, manifest, "apply", "-f", "-").orFail();
  }

  /** Asks for a savepoint, waits as a user would, and returns its URI. */
  String savepoint(String savepoint, String job) {
    applyYaml(
        """
        apiVersion: millrace.dev/v1alpha1
        kind: Savepoint
        metadata: {name: %s}
        spec: {job: %s}
        """
            .formatted(savepoint, job));
    kubectl(
        "wait",
        "savepoint/" + savepoint,
        "--for=condition=Ready",
        "--timeout=" + Cluster.PATIENCE.toSeconds() + "s");
    return kubectl("get", "savepoint", savepoint, "-o", "jsonpath={.status.uri}");
  }

  void delete(String job, String... options) {
    kubectl(
        Stream.concat(
                Stream.of("delete", "sj", job, "--timeout=" + Cluster.PATIENCE.toSeconds() + "s"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** Suspends the job, after which all its output is published and its pods are gone. */
  JobStatus suspend(String job) {
    edit(job, Map.of("suspend", true));
    JobStatus status = awaitReady(job);
    patiently().until(() -> pods(job).isEmpty());
    return status;
  }

  List<String> reasons(String job) {
    return events(job).stream().map(Event::getReason).toList();
  }

  List<String> statefulSets() {
    return kubectl("get", "statefulsets", "-o", "name").lines().toList();
  }

  void createClaim(String claim) {
    createClaim(claim, "ReadWriteOnce");
  }

  void createClaim(String claim, String accessMode) {
    String manifest =
        """
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: %s}
        spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}}
        """;
    applyYaml(manifest.formatted(claim, accessMode));
    // A pod that races with the binding can go unscheduled for minutes. If the class binds only for
    // a first pod, as in k3s, this wait runs out instead.
    cluster.kubectl(
        name, "", "wait", "pvc/" + claim, "--for=jsonpath={.status.phase}=Bound", "--timeout=15s");
  }

  /**
   * Starts a pod that has the claim at /data, runs the script and then stays for {@link #shell}.
   */
  void startToolbox(String claim, String script) {
    cluster
        .kubectl(
            name,
            TOOLBOX.formatted(claim, cluster.image, json(script + "\nsleep infinity")),
            "apply",
            "-f",
            "-")
        .orFail();
    kubectl(
        "wait",
        "pod/toolbox",
        "--for=condition=Ready",
        "--timeout=" + Cluster.PATIENCE.toSeconds() + "s");
  }

  String shell(String script) {
    return kubectl("exec", "toolbox", "--", "bash", "-c", script);
  }

  /** The lines of a file sink's published files. */
  List<String> published(String folder) {
    return shell(
            "[[ ! -d %1$s ]] || find %1$s -name '[._]*' -prune -o -type f -exec cat {} +"
                .formatted(folder))
        .lines()
        .toList();
  }

  JobStatus status(String job) {
    return resource(job).require().getStatus();
  }

  /** Waits as a user would, and returns the status. */
  JobStatus awaitReady(String job) {
    kubectl(
        "wait",
        "sj/" + job,
        "--for=condition=Ready",
        "--timeout=" + Cluster.PATIENCE.toSeconds() + "s");
    return status(job);
  }

  JobStatus awaitStalled(String job, String reason) {
    return awaitStatus(
        job, status -> status.holds(Condition.STALLED) && status.reason().equals(reason));
  }

  /** Waits for a status of the newest generation. It watches, so it misses no step. */
  JobStatus awaitStatus(String job, Predicate<JobStatus> wanted) {
    return resource(job)
        .waitUntilCondition(
            seen ->
                seen != null
                    && seen.getStatus().observedGeneration() == seen.getMetadata().getGeneration()
                    && wanted.test(seen.getStatus()),
            Cluster.PATIENCE.toSeconds(),
            TimeUnit.SECONDS)
        .getStatus();
  }

  void awaitCheckpoint(String job) {
    long last = status(job).lastCheckpoint().id();
    awaitStatus(job, status -> status.lastCheckpoint().id() > last);
  }

  /** The job's pods that are not on their way out. */
  List<Pod> pods(String job) {
    return cluster
        .client
        .pods()
        .inNamespace(name)
        .withLabel(Names.JOB_LABEL, Names.label(job))
        .list()
        .getItems()
        .stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .toList();
  }

  /** Oldest first. Their own times have only whole seconds. */
  List<Event> events(String job) {
    return cluster
        .client
        .v1()
        .events()
        .inNamespace(name)
        .withField("involvedObject.kind", "StreamingJob")
        .withField("involvedObject.name", job)
        .list()
        .getItems()
        .stream()
        .sorted(
            Comparator.comparingLong(
                event -> Long.parseLong(event.getMetadata().getResourceVersion())))
        .toList();
  }

  String describe() {
    return String.join(
        "\n",
        cluster.kubectl(name, "", "get", "sj,savepoints,statefulsets,pods,pvc", "-o", "wide").out(),
        cluster.kubectl(name, "", "events").out(),
        cluster
            .kubectl(name, "", "logs", "-l", Names.REVISION_LABEL, "--prefix", "--tail=30")
            .out(),
        cluster
            .kubectl(
                Cluster.OPERATOR_NAMESPACE, "", "logs", "deployment/millrace-operator", "--tail=40")
            .out());
  }

  @Override
  public void close() {
    cluster.client.namespaces().withName(name).delete();
  }

  private Resource<StreamingJob> resource(String job) {
    return cluster.client.resources(StreamingJob.class).inNamespace(name).withName(job);
  }

  private static String json(Object value) {
    return new String(Json.write(value), StandardCharsets.UTF_8);
  }
}
