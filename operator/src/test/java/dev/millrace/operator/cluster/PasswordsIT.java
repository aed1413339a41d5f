package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Phase;
import dev.millrace.testservers.DatabaseServer;
import dev.millrace.testservers.Postgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(OnCluster.class)
@Tag("long")
class PasswordsIT {
  private static final String JOB = "counter";
  private static final String WRONG = "wrong-s3cret";
  private static final String SINKS =
      """
      CREATE TABLE by_option (n INT, so_far BIGINT) WITH ('connector' = 'jdbc', 'table-name' = 'by_option',
        'url' = '%1$s', 'username' = '%2$s', 'password' = '${env:DB}');
      CREATE TABLE by_url (n INT, so_far BIGINT) WITH ('connector' = 'jdbc', 'table-name' = 'by_url',
        'url' = '%1$s?user=%2$s&password=${env:DB}');
      INSERT INTO by_option SELECT * FROM counted;
      INSERT INTO by_url SELECT * FROM counted;
      """;

  @Test
  void aWrongPasswordIsMendedWithoutLossAndNeitherShows(TestNamespace namespace) {
    try (Postgres database = Postgres.start(namespace.cluster.hostAddress())) {
      database.execute(
          "CREATE TABLE by_option (n INT, so_far BIGINT)",
          "CREATE TABLE by_url (n INT, so_far BIGINT)");
      setPassword(namespace, DatabaseServer.PASSWORD);
      namespace.apply(
          JOB,
          Map.of(
              "sql", Counter.SQL + SINKS.formatted(database.url(), DatabaseServer.USER),
              "envFrom", List.of(Map.of("secretRef", Map.of("name", "database"))),
              "checkpoints", Map.of("interval", "1s"),
              "handover", Map.of("timeout", "2m")));
      namespace.awaitReady(JOB);
      TestNamespace.patiently().until(() -> !database.query("SELECT n FROM by_url").isEmpty());

      setPassword(namespace, WRONG);
      namespace.kubectl("delete", "pod", "-l", "millrace.dev/job=" + JOB, "--wait=false");
      assertThat(
              namespace
                  .awaitStatus(JOB, status -> status.message().contains("authentication failed"))
                  .phase())
          .isEqualTo(Phase.RECOVERING);
      assertNothingShows(namespace);
      int before = database.query("SELECT n FROM by_url").size();

      setPassword(namespace, DatabaseServer.PASSWORD);
      namespace.edit(JOB, Map.of("restartNonce", 1));
      namespace.awaitReady(JOB);
      namespace.savepoint("mended", JOB);
      assertNothingShows(namespace);
      namespace.suspend(JOB);

      for (String table : List.of("by_option", "by_url")) {
        List<String> rows = database.query("SELECT n || ',' || so_far FROM " + table);
        assertThat(rows).hasSizeGreaterThan(before);
        Counter.assertEachOnce(rows);
      }
    }
  }

  private static void setPassword(TestNamespace namespace, String password) {
    namespace.applyYaml(
        "apiVersion: v1\nkind: Secret\nmetadata: {name: database}\nstringData: {DB: "
            + password
            + "}");
  }

  private static void assertNothingShows(TestNamespace namespace) {
    String pod = namespace.pods(JOB).get(0).getMetadata().getName();
    String inside =
        namespace.kubectl(
            "exec",
            pod,
            "--",
            "bash",
            "-c",
            "JAVA_OPTS=-Xmx96m millrace explain /etc/millrace/job.sql 2>&1; grep -raoh '.\\{5\\}-s3cret' /data || true");
    assertThat(inside).contains("by_url");
    assertThat(
            List.of(
                inside,
                namespace.kubectl("get", "sj,savepoints,statefulsets,pods,events", "-o", "yaml"),
                namespace.kubectl("logs", pod),
                namespace
                    .cluster
                    .kubectl(Cluster.OPERATOR_NAMESPACE, "", "logs", "deployment/millrace-operator")
                    .orFail()))
        .allSatisfy(text -> assertThat(text).doesNotContain(WRONG, DatabaseServer.PASSWORD));
  }
}
