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
  private static final String FILE = "streamingjobs.millrace.dev-v1.yml";
  private static final List<String> COLUMNS =
      List.of("Phase", "Ready", "Reason", "Parallelism", "Checkpoint", "Age", "Message");

  /** The generator sorts columns by path, and reads a record component's rules twice. */
  private static final class Tidy implements CRDPostProcessor {
    @Override
    public HasMetadata process(HasMetadata crd, String apiVersion) {
      var version = ((CustomResourceDefinition) crd).getSpec().getVersions().get(0);
      version
          .getAdditionalPrinterColumns()
          .sort(Comparator.comparing(column -> COLUMNS.indexOf(column.getName())));
      dropRepeatedRules(version.getSchema().getOpenAPIV3Schema());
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
        .customResourceClasses(List.of(StreamingJob.class))
        .withPostProcessor(new Tidy())
        .withMinQuotes(true)
        .inOutputDir(folder.toFile())
        .generate();
    String generated = Files.readString(folder.resolve(FILE));

    for (String copy : List.of("../crds", "../helm/millrace/crds")) {
      Path committed = Path.of(copy, FILE);
      if (Boolean.getBoolean("millrace.updateCrds")) {
        Files.writeString(committed, generated);
      }
      assertThat(Files.readString(committed))
          .as("%s is stale; run `mvn test -pl operator -am -Dmillrace.updateCrds`", committed)
          .isEqualTo(generated);
    }
  }
}
