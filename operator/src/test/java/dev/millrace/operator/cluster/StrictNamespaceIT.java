package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.model.Names;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A namespace whose quota demands memory limits, and has room for one worker only. */
@ExtendWith(OnCluster.class)
class StrictNamespaceIT {
  private static final String TEMPLATE =
      """
      metadata: {annotations: {team: books}}
      spec:
        volumes: [{name: scratch, emptyDir: {}}]
        containers:
          - {name: sidecar, image: '%s', command: [sleep, infinity], resources: {limits: %s}}
          - name: worker
            env: [{name: GREETING, value: hello}]
            volumeMounts: [{name: scratch, mountPath: /scratch}]
      """;

  @Test
  void aJobWithASidecarStartsUpgradesAndGoes(TestNamespace namespace) {
    Ledger ledger = new Ledger(namespace);
    namespace.kubectl("create", "quota", "memory", "--hard=limits.memory=1000Mi");
    ledger.apply(
        Map.of(
            "podTemplate",
            template(namespace, "{cpu: 100m}"),
            "handover",
            Map.of("timeout", "1m")));
    assertThat(namespace.awaitStalled(JOB, "CannotStart").message())
        .contains("limits.memory", "sidecar");

    namespace.edit(JOB, Map.of("podTemplate", template(namespace, "{memory: 32Mi}")));
    namespace.awaitReady(JOB);
    String pod = namespace.pods(JOB).get(0).getMetadata().getName();
    String look = "echo ${GREETING:-none}; [[ -d /scratch ]] && echo mounted || echo bare";
    assertThat(namespace.kubectl("exec", pod, "--", "bash", "-c", look))
        .isEqualTo("hello\nmounted\n");
    assertThat(namespace.kubectl("exec", pod, "-c", "sidecar", "--", "bash", "-c", look))
        .isEqualTo("none\nbare\n");

    namespace.edit(JOB, Map.of("sql", Ledger.sql("second")));
    assertThat(namespace.awaitReady(JOB).lastHandover().reason()).isEqualTo("Upgrade");
    assertThat(namespace.reasons(JOB)).contains("NoRoom").doesNotContain("SavepointSkipped");
    ledger.assertExact("first", "second");

    List<Pod> chores = new CopyOnWriteArrayList<>();
    TestNamespace.patiently()
        .until(() -> namespace.kubectl("get", "pods", "-o", "name").equals("pod/toolbox\n"));
    try (Watch ignored = watch(namespace, chores)) {
      namespace.delete(JOB);
    }
    assertThat(namespace.reasons(JOB)).endsWith("Deleted");
    assertThat(chores)
        .isNotEmpty()
        .allMatch(each -> "books".equals(each.getMetadata().getAnnotations().get("team")));
    TestNamespace.patiently()
        .until(() -> namespace.kubectl("get", "pods", "-o", "name").equals("pod/toolbox\n"));
  }

  private static Map<?, ?> template(TestNamespace namespace, String sidecarLimits) {
    return new KubernetesSerialization()
        .unmarshal(TEMPLATE.formatted(namespace.cluster.image, sidecarLimits), Map.class);
  }

  private static Watch watch(TestNamespace namespace, List<Pod> seen) {
    return namespace
        .cluster
        .client
        .pods()
        .inNamespace(namespace.name)
        .withLabel(Names.JOB_LABEL)
        .watch(
            new Watcher<>() {
              @Override
              public void eventReceived(Action action, Pod pod) {
                seen.add(pod);
              }

              @Override
              public void onClose(WatcherException cause) {
                seen.clear();
              }
            });
  }
}
