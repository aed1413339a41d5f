package dev.millrace.operator.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes docs/crd-reference.md from the definitions. */
final class CrdReference {
  static final String AS_IN_A_POD = "See `kubectl explain pod.spec.containers";

  private CrdReference() {}

  static String page(List<CustomResourceDefinition> definitions) {
    StringBuilder page =
        new StringBuilder(
            """
            # Resource reference

            Every field of `millrace.dev/v1alpha1`. `kubectl explain` shows the same, and [Running on Kubernetes](kubernetes.md) tells how to use them.
            This page is generated from the CRDs by `mvn test -pl operator -am -Dmillrace.updateCrds`.
            """);
    for (CustomResourceDefinition definition : definitions) {
      JSONSchemaProps root =
          definition.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema();
      page.append(
          "\n## %s\n\n%s\n"
              .formatted(definition.getSpec().getNames().getKind(), root.getDescription()));
      JSONSchemaProps spec = root.getProperties().get("spec");
      page.append("\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n");
      row(page, "spec", spec, true, true);
      page.append("\n| Field | Type | Meaning |\n|---|---|---|\n");
      row(page, "status", root.getProperties().get("status"), false, false);
    }
    return page.toString();
  }

  private static void row(
      StringBuilder page, String path, JSONSchemaProps field, boolean required, boolean given) {
    assertThat(field.getDescription()).as("the description of %s", path).isNotBlank();
    if (field.getDescription().startsWith(AS_IN_A_POD)) {
      return;
    }
    List<String> cells = new ArrayList<>(List.of("`" + path + "`", type(field)));
    if (given) {
      JsonNode value = field.getDefault();
      cells.add(
          required
              ? "required"
              : value == null || value.isObject() ? "" : "`" + value.asText() + "`");
    }
    String rules =
        field.getXKubernetesValidations().stream()
            .map(rule -> " Rule: " + rule.getMessage() + ".")
            .collect(Collectors.joining());
    cells.add((field.getDescription() + rules).replace("*", "\\*").replace("$", "\\$"));
    page.append("| ").append(String.join(" | ", cells)).append(" |\n");

    JSONSchemaProps inner = field.getItems() == null ? field : field.getItems().getSchema();
    String prefix = path + (field.getItems() == null ? "." : "[].");
    new TreeMap<>(inner.getProperties())
        .forEach(
            (name, child) ->
                row(page, prefix + name, child, inner.getRequired().contains(name), given));
  }

  private static String type(JSONSchemaProps field) {
    if (!field.getEnum().isEmpty()) {
      return field.getEnum().stream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }
    if (field.getType() == null) {
      return "integer or string";
    }
    if (field.getItems() != null) {
      String most = field.getMaxItems() == null ? "" : "up to " + field.getMaxItems() + " ";
      return "list of " + most + field.getItems().getSchema().getType() + "s";
    }
    if (field.getMinimum() != null && field.getMaximum() != null) {
      return "%s, %d to %d"
          .formatted(
              field.getType(), field.getMinimum().longValue(), field.getMaximum().longValue());
    }
    if (field.getMaxLength() != null) {
      return "string, up to " + field.getMaxLength();
    }
    return field.getAdditionalProperties() == null ? field.getType() : "map of strings";
  }
}
