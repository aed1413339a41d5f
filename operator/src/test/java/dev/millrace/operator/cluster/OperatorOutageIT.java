package dev.millrace.operator.cluster;

import static dev.millrace.operator.cluster.Ledger.JOB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.JobStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@ExtendWith(OnCluster.class)
@Isolated("It kills the operator.")
@Tag("long")
class OperatorOutageIT {
  private static final List<String> STEPS = List.of("Prepare", "Savepoint", "Restore", "Confirm");

  /** A step passes in milliseconds, so the API server holds the status at the annotated one. */
  private static final String HOLD =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: %1$s}
      spec:
        matchConstraints:
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
          resourceRules:
            - {apiGroups: [millrace.dev], apiVersions: ['*'], operations: [UPDATE], resources: [streamingjobs/status]}
        validations:
          - expression: oldObject.metadata.?annotations.?hold.orValue('') != oldObject.status.?progress.?step.orValue('none')
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: %1$s}
      spec: {policyName: %1$s, validationActions: [Deny]}
      """;

  @Test
  void theNextOperatorFinishesTheSameHandoverFromAnyStep(TestNamespace namespace) {
    namespace.applyYaml(HOLD.formatted(namespace.name));
    try {
      Ledger ledger = new Ledger(namespace);
      ledger.apply();
      namespace.awaitReady(JOB);
      for (String step : STEPS) {
        killIn(step, namespace);
      }
      assertThat(namespace.reasons(JOB)).doesNotContain("SavepointSkipped", "RollingBack");
      ledger.assertExact("first", "Prepare", "Savepoint", "Restore", "Confirm");
    } finally {
      namespace.cluster.kubectl(
          namespace.name, HOLD.formatted(namespace.name), "delete", "-f", "-");
    }
  }

  private static void killIn(String step, TestNamespace namespace) {
    namespace.kubectl("annotate", "sj", JOB, "hold=" + step);
    namespace.edit(JOB, Map.of("sql", Ledger.sql(step)));
    namespace.awaitStatus(JOB, status -> status.reason().equals(step));
    namespace.cluster.killOperator();
    assertThat(namespace.status(JOB).reason()).isEqualTo(step);
    namespace.kubectl("annotate", "sj", JOB, "hold-");

    JobStatus status = namespace.awaitReady(JOB);
    assertThat(status.lastHandover().pauseMillis()).isNotNull();
    assertThat(namespace.statefulSets()).hasSize(1);
    // A job that was stopped a second time would have started a second time.
    String pod = namespace.pods(JOB).get(0).getMetadata().getName();
    assertThat(namespace.kubectl("logs", pod)).containsOnlyOnce("Running at parallelism");
    namespace.awaitCheckpoint(JOB);
  }
}
