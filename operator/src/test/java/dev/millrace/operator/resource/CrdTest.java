package dev.millrace.operator.resource;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
      // No annotation reaches the items of a list.
      JSONSchemaProps jars = root.getProperties().get("spec").getProperties().get("jars");
      if (jars != null) {
        jars.getItems().getSchema().setPattern(JobSpec.JAR);
        jars.getItems().getSchema().setMaxLength(2048L);
      }
      return crd;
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
    for (String file : FILES) {
      String generated = Files.readString(folder.resolve(file));
      assertCurrent(Path.of("../crds", file), generated);
      assertCurrent(Path.of("../helm/millrace/crds", file), generated);
    }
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
