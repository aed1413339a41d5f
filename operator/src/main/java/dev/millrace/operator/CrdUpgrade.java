package dev.millrace.operator;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Applies the chart's CRDs before an upgrade, since Helm only ever installs them. */
final class CrdUpgrade {
  /** Untyped, so that the files reach the API server as they are written. */
  private static final ResourceDefinitionContext CRD =
      new ResourceDefinitionContext.Builder()
          .withGroup("apiextensions.k8s.io")
          .withVersion("v1")
          .withKind("CustomResourceDefinition")
          .withPlural("customresourcedefinitions")
          .build();

  private CrdUpgrade() {}

  static void apply(KubernetesClient client, Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.yml")) {
      for (Path file : files) {
        GenericKubernetesResource crd =
            client
                .getKubernetesSerialization()
                .unmarshal(Files.readString(file), GenericKubernetesResource.class);
        client
            .genericKubernetesResources(CRD)
            .resource(crd)
            // Under any other name, installing the chart again would conflict with this.
            .fieldManager("helm")
            .forceConflicts()
            .serverSideApply();
        LoggerFactory.getLogger(CrdUpgrade.class).info("Applied {}", crd.getMetadata().getName());
      }
    }
  }
}
