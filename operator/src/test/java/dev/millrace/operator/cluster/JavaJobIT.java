package dev.millrace.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.RefusedException;
import dev.millrace.operator.resource.Condition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The example job's life: a rescale, an upgrade, a jar that is overwritten, and a bad upgrade. */
@Tag("long")
@ExtendWith(OnCluster.class)
class JavaJobIT {
  private static final String JOB = "fraud-detector";
  private static final Path EXAMPLE = Shell.ROOT.resolve("examples/fraud-detector");

  /** The stored payment gains a shop, and a new operator numbers the alerts. */
  private static final Map<String, String> UPGRADE =
      Map.of(
          "long time) {}",
          "long time, String shop) {}",
          "number * 1000)",
          "number * 1000, \"kiosk\")",
          "\" cents, then \" + payment.cents()",
          "\" cents, then \" + payment.cents() + \" \" + earlier.shop()",
          ".uid(\"detector\")",
          """
          .uid("detector")
          .map(alert -> dev.millrace.api.tuple.Tuple2.of(alert, 1))
          .returns(new dev.millrace.api.typeinfo.TypeHint<dev.millrace.api.tuple.Tuple2<String, Integer>>() {})
          .keyBy(alert -> alert.f0.substring(0, 5))
          .reduce((before, alert) -> dev.millrace.api.tuple.Tuple2.of(alert.f0, before.f1 + 1))
          .uid("numbers")
          .map(alert -> alert.f0 + " " + alert.f1)
          """);

  @TempDir Path folder;

  @Test
  void theExampleIsScaledAndUpgradedWithExactOutput(TestNamespace namespace) throws Exception {
    Map<String, String> withoutUid = new HashMap<>(UPGRADE);
    withoutUid.put(".uid(\"detector\")", "");
    namespace.createClaim("fraud");
    namespace.startToolbox("fraud", "");
    for (Path jar :
        List.of(
            EXAMPLE.resolve("target/fraud-detector.jar"),
            edited("second", UPGRADE),
            edited("nameless", withoutUid))) {
      namespace.kubectl("cp", jar.toString(), "toolbox:/data/" + jar.getFileName());
    }
    namespace.kubectl("apply", "-f", "examples/kubernetes/fraud-detector.yaml");
    awaitMoreAlerts(namespace);

    namespace.kubectl("scale", "sj", JOB, "--replicas=2");
    assertThat(namespace.awaitReady(JOB).lastHandover().pauseMillis()).isNotNull();
    awaitMoreAlerts(namespace);

    namespace.edit(JOB, Map.of("java", Map.of("jar", "/data/second.jar")));
    awaitMoreAlerts(namespace);

    // A restarted pod must run its revision's bytes, whatever is at the path by now.
    namespace.shell("cp /data/fraud-detector.jar /data/second.jar");
    namespace.kubectl("delete", "pod", namespace.pods(JOB).get(0).getMetadata().getName());
    awaitMoreAlerts(namespace);

    namespace.edit(JOB, Map.of("java", Map.of("jar", "/data/nameless.jar")));
    assertThat(namespace.awaitStatus(JOB, status -> status.holds(Condition.STALLED)).message())
        .contains("lose state", "detector");
    namespace.edit(JOB, Map.of("java", Map.of("jar", "/data/second.jar")));
    awaitMoreAlerts(namespace);

    namespace.kubectl("scale", "sj", JOB, "--replicas=0");
    namespace.awaitReady(JOB);
    assertExact(namespace.published("/data/alerts"));
  }

  private static void awaitMoreAlerts(TestNamespace namespace) {
    namespace.awaitReady(JOB);
    int before = namespace.published("/data/alerts").size();
    TestNamespace.patiently().until(() -> namespace.published("/data/alerts").size() > before);
  }

  private static void assertExact(List<String> published) {
    List<String> alerts =
        published.stream()
            .sorted(Comparator.comparingLong(alert -> Long.parseLong(alert.split(" ", -1)[5])))
            .toList();
    int upgrade = (int) alerts.stream().filter(alert -> alert.split(" ").length == 6).count();
    assertThat(upgrade).isBetween(1, alerts.size() - 20);
    // Unless the savepoint fell between two frauds, it held a probe without a shop.
    String firstShop = alerts.get(upgrade).contains("null") ? "null" : "kiosk";
    assertThat(alerts)
        .containsExactlyElementsOf(
            IntStream.range(0, alerts.size())
                .mapToObj(
                    index -> {
                      String alert =
                          "card" + index % 10 + " paid 50 cents, then " + (90_010 + 11 * index);
                      String shop = index == upgrade ? firstShop : "kiosk";
                      return index < upgrade
                          ? alert
                          : alert + " " + shop + " " + ((index - upgrade) / 10 + 1);
                    })
                .toList());
  }

  /** The example's jar, with these replacements in its source. */
  private Path edited(String name, Map<String, String> replacements) throws Exception {
    Path work = Files.createDirectory(folder.resolve(name));
    Path api =
        Path.of(RefusedException.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> javac =
        new ArrayList<>(List.of("--release=17", "-proc:none", "-cp", "" + api, "-d", "" + work));
    try (Stream<Path> sources = Files.list(EXAMPLE.resolve("src/main/java/com/example/fraud"))) {
      for (Path source : sources.toList()) {
        String text = Files.readString(source);
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
          text = text.replace(replacement.getKey(), replacement.getValue());
        }
        javac.add(Files.writeString(work.resolve(source.getFileName()), text).toString());
      }
    }
    Path jar = folder.resolve(name + ".jar");
    tool("javac", javac);
    tool("jar", List.of("-c", "-f", jar.toString(), "-C", work.toString(), "com"));
    return jar;
  }

  private static void tool(String name, List<String> arguments) {
    ToolProvider tool = ToolProvider.findFirst(name).orElseThrow();
    assertThat(tool.run(System.err, System.err, arguments.toArray(String[]::new))).isZero();
  }
}
