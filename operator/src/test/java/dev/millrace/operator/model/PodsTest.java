package dev.millrace.operator.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.handover.Worker;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodsTest {
  private static final Redactor REDACTOR = new Redactor("WITH ('password' = 'hunter2')");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      state: {waiting: {reason: ContainerCreating}}, restartCount: 0 | false |
      state: {running: {}}, restartCount: 5, started: true, lastState: {terminated: {exitCode: 1}} | false |
      state: {waiting: {reason: ErrImagePull, message: not found}}, restartCount: 0 | true | Pod job-1 cannot start from image x: ErrImagePull. not found
      state: {terminated: {exitCode: 1, reason: Error, message: "a\\nbad hunter2\\n\\tat b"}}, restartCount: 0 | false | Pod job-1 exited with status 1 (Error). bad ***
      state: {running: {}}, restartCount: 2, lastState: {terminated: {exitCode: 137, reason: OOMKilled}} | true | Pod job-1 exited with status 137 (OOMKilled). It ran out of memory: raise spec.resources.limits.memory or spec.parallelism.
      """)
  void aSilentWorkerIsExplainedByItsContainer(
      String container, boolean cannotStart, String problem) {
    Pod pod = pod("", "containerStatuses: [{name: worker, image: x, " + container + "}]");

    assertThat(Pods.worker(pod, null, REDACTOR))
        .isEqualTo(new Worker("job-1", 1, null, problem, cannotStart));
  }

  @Test
  void aPodWithoutANodeMayStillGetOne() {
    Pod pod =
        pod("", "conditions: [{type: PodScheduled, reason: Unschedulable, message: no memory}]");

    assertThat(Pods.worker(pod, null, REDACTOR))
        .isEqualTo(new Worker("job-1", 1, null, "Pod job-1 cannot be scheduled: no memory", false));
    assertThat(Pods.address(pod)).isNull();
  }

  @Test
  void aPodThatWaitsLongForItsClaimNamesIt() {
    Pod pod =
        pod(
            "",
            "conditions: [{reason: Unschedulable, lastTransitionTime: '2026-01-01T00:00:00Z', message: pod has unbound immediate PersistentVolumeClaims}]");
    pod.setSpec(
        new PodSpecBuilder()
            .addNewVolume()
            .withNewPersistentVolumeClaim("state", false)
            .endVolume()
            .build());

    assertThat(Pods.awaitedClaim(pod, Instant.parse("2026-01-01T00:00:02Z"))).isNull();
    assertThat(Pods.awaitedClaim(pod, Instant.parse("2026-01-01T00:00:09Z"))).isEqualTo("state");
  }

  @Test
  void aPodIsOverdueSoonAfterItsGracePeriod() {
    Pod pod = pod(", deletionTimestamp: '2026-01-01T00:00:30Z'", "");

    assertThat(Pods.isOverdue(pod, Instant.parse("2026-01-01T00:00:35Z"))).isFalse();
    assertThat(Pods.isOverdue(pod, Instant.parse("2026-01-01T00:00:45Z"))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'password' = 'pa''ss'                       | near 'pa''ss' or pa'ss | near '***' or ***
      'properties.ssl.key.PASSWORD' 'hunter2'     | unexpected 'hunter2'   | unexpected '***'
      's3.secret-key' = 'hunter2                  | unclosed 'hunter2      | unclosed '***
      'url' = 'jdbc:x://h/db?password=hunter2&a=b' | password=hunter2&a=b  | password=***&a=b
      'path' = 'https://me:hunter2@host/file'     | https://me:hunter2@host | https://me:***@host
      'fields.token.length' = '5' | line 5 has '5' | line 5 has '***'
          'path' = '/data/in', 'format' = 'csv'       | no csv in /data/in     | no csv in /data/in
      """)
  void passwordsAreHiddenWhereverTheScriptHasThem(String script, String message, String redacted) {
    assertThat(new Redactor(script).redact(message)).isEqualTo(redacted);
  }

  private static Pod pod(String metadata, String status) {
    return new KubernetesSerialization()
        .unmarshal("metadata: {name: job-1" + metadata + "}\nstatus: {" + status + "}", Pod.class);
  }
}
