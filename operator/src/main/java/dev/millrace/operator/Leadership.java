package dev.millrace.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import org.slf4j.LoggerFactory;

/** The lease by which operators agree on the one that works. */
record Leadership(String namespace, String name) {
  /** The pod's name, so that a restarted container still holds the lease. */
  private static final String HOLDER = System.getenv("HOSTNAME");

  LeaderElectionConfiguration election() {
    return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(name)
        .withLeaseNamespace(namespace)
        .withIdentity(HOLDER)
        .build();
  }

  /** Lets the next operator start at once, and not when the lease has run out. */
  void resign(KubernetesClient client) {
    String patch =
        """
        [{"op": "test", "path": "/spec/holderIdentity", "value": "%s"},
         {"op": "replace", "path": "/spec/holderIdentity", "value": ""},
         {"op": "replace", "path": "/spec/leaseDurationSeconds", "value": 1}]
        """;
    try {
      client
          .leases()
          .inNamespace(namespace)
          .withName(name)
          .patch(PatchContext.of(PatchType.JSON), patch.formatted(HOLDER));
    } catch (KubernetesClientException e) {
      LoggerFactory.getLogger(Leadership.class).debug("No lease to give up: {}", e.getMessage());
    }
  }
}
