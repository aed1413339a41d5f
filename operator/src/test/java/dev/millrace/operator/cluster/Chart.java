package dev.millrace.operator.cluster;

import com.fasterxml.jackson.core.type.TypeReference;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Changes the installed chart for one test, and puts it back afterwards. */
final class Chart implements AutoCloseable {
  private final Cluster cluster;

  Chart(Cluster cluster) {
    this.cluster = cluster;
  }

  static Map<String, Object> yaml(String text) {
    return new KubernetesSerialization().unmarshal(text, new TypeReference<>() {});
  }

  /** Installs or upgrades it with these values and otherwise the defaults. */
  void set(String... values) {
    int colon = cluster.image.lastIndexOf(':');
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "upgrade",
                "--install",
                "millrace",
                "helm/millrace",
                "--wait",
                "--set=image.repository=" + cluster.image.substring(0, colon),
                "--set-string=image.tag=" + cluster.image.substring(colon + 1)));
    List.of(values).forEach(value -> arguments.add("--set=" + value));
    cluster.helm(arguments.toArray(String[]::new));
  }

  void uninstall() {
    cluster.helm("uninstall", "millrace");
  }

  @Override
  public void close() {
    set("crds.upgrade=false");
  }
}
