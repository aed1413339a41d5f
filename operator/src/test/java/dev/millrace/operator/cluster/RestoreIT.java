package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.cluster.Counter.Run;
import dev.millrace.operator.resource.Phase;
import dev.millrace.testservers.KafkaBroker;
import dev.millrace.testservers.S3Server;
import io.fabric8.kubernetes.api.model.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
class RestoreIT {
  private static final String JOB = "counter";
  private static final String FILES = "/data/out";
  private static final String CHECKSUMS =
      "find /data/out -name '[._]*' -prune -o -type f -exec cksum {} +";

  private final Map<String, Object> spec =
      new HashMap<>(Map.of("checkpoints", Map.of("interval", "300ms")));

  @Test
  void eachValueOfRestoreFromGoesBackOnceAndPublishesAgain(TestNamespace namespace) {
    try (KafkaBroker kafka = KafkaBroker.start(namespace.cluster.hostAddress(), Map.of())) {
      kafka.createTopic("counts", 1);
      String sql =
          Counter.SQL + Counter.intoFiles(FILES) + Counter.intoTopic(kafka.address(), "counts");
      apply(namespace, "sql", sql);
      namespace.startToolbox("counter-state", "");
      int earliest = namespace.published(FILES).size();
      String uri = namespace.savepoint("known-good", JOB);
      int latest = namespace.published(FILES).size();
      long saved = namespace.status(JOB).lastCheckpoint().id();
      namespace.awaitStatus(JOB, status -> status.lastCheckpoint().id() > saved + 20);
      List<String> earlierFiles = namespace.shell(CHECKSUMS).lines().toList();

      apply(namespace, "restoreFrom", Map.of("savepoint", "known-good"));
      assertThat(namespace.status(JOB).lastHandover().reason()).isEqualTo("Restore");
      awaitMore(namespace);

      // The value stays in the manifest through all of this.
      apply(namespace, "sql", sql + "-- Edited.");
      apply(namespace, "restartNonce", 1);
      namespace.kubectl("delete", "pod", "-l", "millrace.dev/job=" + JOB, "--wait=false");
      namespace.awaitStatus(JOB, status -> status.phase() == Phase.RECOVERING);
      namespace.awaitReady(JOB);
      namespace.kubectl("delete", "savepoint", "known-good");
      namespace.delete(JOB);
      apply(namespace, "restartNonce", 1);
      assertThat(namespace.events(JOB))
          .anyMatch(event -> event.getMessage().startsWith("Resuming from savepoint"));
      assertThat(Counter.runs(namespace.published(FILES)))
          .extracting(Run::times)
          .containsExactly(1, 2, 1);

      apply(namespace, "restoreFrom", Map.of("uri", uri, "nonce", "again"));
      awaitMore(namespace);
      namespace.suspend(JOB);

      List<Run> runs = Counter.runs(namespace.published(FILES));
      assertThat(runs).extracting(Run::times).startsWith(1, 3).endsWith(1);
      assertThat(runs.subList(1, runs.size())).isSortedAccordingTo((a, b) -> b.times() - a.times());
      assertThat(runs.get(0).last()).isBetween(earliest, latest);
      assertThat(Counter.runs(kafka.values("counts"))).isEqualTo(runs);
      assertThat(namespace.shell(CHECKSUMS).lines()).containsAll(earlierFiles);
    }
  }

  @Test
  @Tag("long")
  void aJobMovesFromItsClaimToABucketAndSavesOnASchedule(TestNamespace namespace) {
    String host = namespace.cluster.hostAddress();
    try (KafkaBroker kafka = KafkaBroker.start(host, Map.of());
        S3Server s3 = S3Server.start(host)) {
      kafka.createTopic("counts", 1);
      namespace.applyYaml(
          namespace
              .cluster
              .client
              .getKubernetesSerialization()
              .asJson(
                  Map.of(
                      "apiVersion",
                      "v1",
                      "kind",
                      "Secret",
                      "metadata",
                      Map.of("name", "bucket"),
                      "stringData",
                      s3.environment())));
      apply(namespace, "sql", Counter.SQL + Counter.intoTopic(kafka.address(), "counts"));
      namespace.suspend(JOB);
      namespace.savepoint("moving", JOB);
      TestNamespace.patiently().until(() -> namespace.pods(JOB).isEmpty());
      int moved = kafka.values("counts").size();

      spec.put("suspend", false);
      spec.put("storage", Map.of("uri", s3.uri("counter")));
      spec.put("envFrom", List.of(Map.of("secretRef", Map.of("name", "bucket"))));
      spec.put("savepoints", Map.of("schedule", "* * * * *", "retain", 1));
      apply(namespace, "restoreFrom", Map.of("savepoint", "moving"));
      assertThat(namespace.statefulSets()).hasSize(1);
      assertThat(namespace.pods(JOB).get(0).getSpec().getVolumes())
          .allMatch(volume -> volume.getPersistentVolumeClaim() == null);
      namespace.awaitStatus(
          JOB,
          status ->
              status.lastSavepoint().uri().startsWith(s3.uri("counter/savepoints/scheduled-")));

      namespace.delete(JOB);
      assertThat(kafka.values("counts")).hasSizeGreaterThan(moved);
      Counter.assertEachOnce(kafka.values("counts"));
    }
  }

  @Test
  @Tag("long")
  void outputThatOnlyACheckpointHoldsIsPublishedBeforeTheJobGoes(TestNamespace namespace) {
    try (KafkaBroker kafka = KafkaBroker.start(namespace.cluster.hostAddress(), Map.of())) {
      kafka.createTopic("counts", 1);
      apply(namespace, "sql", Counter.SQL + Counter.intoTopic(kafka.address(), "counts"));
      kafka.stop();
      namespace.edit(JOB, Map.of("suspend", true, "handover", Map.of("timeout", "8s")));
      namespace.awaitStalled(JOB, "Unpublished");

      // This takes the last worker away, so a pod must be made for the purpose.
      namespace.edit(JOB, Map.of("handover", Map.of("timeout", "5m")));
      namespace.delete(JOB, "--cascade=foreground", "--wait=false");
      TestNamespace.patiently()
          .until(
              () ->
                  namespace
                      .kubectl("get", "pods", "-o", "name")
                      .matches("pod/counter-chores-\\w+-0\n"));
      kafka.restart();
      namespace.delete(JOB, "--cascade=foreground", "--ignore-not-found");
      assertThat(namespace.events(JOB).stream().map(Event::getMessage))
          .anyMatch(message -> message.contains("resumes from checkpoint"))
          .noneMatch(message -> message.contains("published only then"));
      int published = kafka.values("counts").size();

      // A job that goes on from that checkpoint shows how far it had read.
      apply(
          namespace,
          "sql",
          Counter.SQL + Counter.intoTopic(kafka.address(), "counts") + Counter.intoFiles(FILES));
      namespace.startToolbox("counter-state", "");
      awaitMore(namespace);
      namespace.suspend(JOB);
      assertThat(
              namespace.published(FILES).stream()
                  .map(row -> Integer.valueOf(row.replaceFirst(",.*", "")))
                  .sorted())
          .startsWith(published + 1);
      Counter.assertEachOnce(kafka.values("counts"));
    }
  }

  private void apply(TestNamespace namespace, String field, Object value) {
    spec.put(field, value);
    namespace.apply(JOB, spec);
    namespace.awaitReady(JOB);
  }

  private static void awaitMore(TestNamespace namespace) {
    int rows = namespace.published(FILES).size();
    TestNamespace.patiently().until(() -> namespace.published(FILES).size() > rows);
  }
}
