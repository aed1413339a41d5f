package dev.millrace.operator.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.operator.model.Redactor;
import dev.millrace.operator.model.RevisionModel;
import dev.millrace.operator.resource.StreamingJob;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Masks the passwords of a job's spec, and of each earlier spec whose pods still exist. Those are
 * kept in the revisions' Secrets, which are read only when there is something to mask.
 */
final class Masks {
  private final KubernetesClient client;

  /** By the job's UID, and then by the StatefulSet's. */
  private final Map<String, Map<String, List<String>>> known = new ConcurrentHashMap<>();

  Masks(KubernetesClient client) {
    this.client = client;
  }

  String mask(StreamingJob job, List<StatefulSet> sets, String message) {
    Map<String, List<String>> before = known.getOrDefault(job.getMetadata().getUid(), Map.of());
    Map<String, List<String>> now = new HashMap<>();
    for (StatefulSet set : sets) {
      String uid = set.getMetadata().getUid();
      if (before.containsKey(uid)) {
        now.put(uid, before.get(uid));
        continue;
      }
      Secret secret =
          client
              .secrets()
              .inNamespace(set.getMetadata().getNamespace())
              .withName(set.getMetadata().getName())
              .get();
      if (secret != null) {
        String encoded = secret.getData().getOrDefault(RevisionModel.MASKS_KEY, "");
        now.put(uid, new String(Base64.getDecoder().decode(encoded), UTF_8).lines().toList());
      }
    }
    known.put(job.getMetadata().getUid(), now);
    List<String> passwords = new ArrayList<>(Redactor.passwords(job.getSpec()));
    now.values().forEach(passwords::addAll);
    return Redactor.redact(message, passwords);
  }

  void forget(StreamingJob job) {
    known.remove(job.getMetadata().getUid());
  }
}
