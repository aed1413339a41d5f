package dev.millrace.operator.resource;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrdTest {
  private static final List<String> FILES =
      List.of("streamingjobs.millrace.dev-v1.yml", "savepoints.millrace.dev-v1.yml");
  private static final List<String> COLUMNS =
      List.of(
          "Job", "Phase", "Ready", "Reason", "Parallelism", "Checkpoint", "URI", "Age", "Message");

  /** The generator sorts columns by path, and reads a record component's rules twice. */
  private static final class Tidy implements CRDPostProcessor {
    @Override
    public HasMetadata process(HasMetadata crd, String apiVersion) {
      var version = ((CustomResourceDefinition) crd).getSpec().getVersions().get(0);
      version
          .getAdditionalPrinterColumns()
          .sort(Comparator.comparing(column -> COLUMNS.indexOf(column.getName())));
      JSONSchemaProps root = version.getSchema().getOpenAPIV3Schema();
      dropRepeatedRules(root);
      restrictQuantities(root.getProperties().get("spec"), false);
      describe(root.getProperties().get("spec"), "");
      // No annotation reaches the items of a list.
      JSONSchemaProps jars = root.getProperties().get("spec").getProperties().get("jars");
      if (jars != null) {
        jars.getItems().getSchema().setPattern(JobSpec.JAR);
        jars.getItems().getSchema().setMaxLength(2048L);
      }
      return crd;
    }

    /** Kubernetes' own classes carry no descriptions, so theirs point to where a pod has them. */
    private static void describe(JSONSchemaProps schema, String path) {
      JSONSchemaProps fields = schema.getItems() == null ? schema : schema.getItems().getSchema();
      fields
          .getProperties()
          .forEach(
              (name, field) -> {
                if (field.getDescription() == null) {
                  assertThat(path)
                      .as("%s.%s has no description", path, name)
                      .matches("[.](env|envFrom|resources)\\b.*");
                  field.setDescription(CrdReference.AS_IN_A_POD + path + "." + name + "`.");
                }
                describe(field, path + "." + name);
              });
    }

    /** One amount that the client cannot parse would end the operator's watch on every job. */
    private static void restrictQuantities(JSONSchemaProps schema, boolean isQuantity) {
      if (isQuantity && schema.getAdditionalProperties() != null) {
        restrictQuantities(schema.getAdditionalProperties().getSchema(), true);
      } else if (isQuantity) {
        schema.setPattern(
            "^[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$");
      } else {
        (schema.getItems() == null ? schema : schema.getItems().getSchema())
            .getProperties()
            .forEach(
                (name, field) ->
                    restrictQuantities(field, name.matches("limits|requests|divisor")));
      }
    }

    private static void dropRepeatedRules(JSONSchemaProps schema) {
      schema.setXKubernetesValidations(
          schema.getXKubernetesValidations().stream().distinct().toList());
      schema.getProperties().values().forEach(Tidy::dropRepeatedRules);
    }
  }

  @Test
  void theCommittedDefinitionsMatchTheClasses(@TempDir Path folder) throws IOException {
    new CRDGenerator()
        .customResourceClasses(List.of(StreamingJob.class, Savepoint.class))
        .withPostProcessor(new Tidy())
        .withMinQuotes(true)
        .inOutputDir(folder.toFile())
        .generate();
    List<CustomResourceDefinition> definitions = new ArrayList<>();
    for (String file : FILES) {
      String generated = Files.readString(folder.resolve(file));
      assertCurrent(Path.of("../crds", file), generated);
      assertCurrent(Path.of("../helm/millrace/crds", file), generated);
      definitions.add(
          new KubernetesSerialization().unmarshal(generated, CustomResourceDefinition.class));
    }
    assertCurrent(Path.of("../docs/crd-reference.md"), CrdReference.page(definitions));
  }

  private static void assertCurrent(Path committed, String generated) throws IOException {
    if (Boolean.getBoolean("millrace.updateCrds")) {
      Files.writeString(committed, generated);
    }
    assertThat(Files.readString(committed))
        .as("%s is stale; run `mvn test -pl operator -am -Dmillrace.updateCrds`", committed)
        .isEqualTo(generated);
  }
}
