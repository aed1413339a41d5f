package dev.millrace.operator.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job gets where its spec is silent, and what it may ask for. A change reaches a job with
 * its next revision, and never moves its storage.
 *
 * @param claimStorageClass null for the cluster's default class
 * @param storageUri an s3 URI, below which a job that names no storage gets NAMESPACE/NAME; null to
 *     give each such job a claim
 * @param storageSecret a Secret in the job's own namespace, whose keys become the variables of a
 *     job with s3 storage, if the Secret exists
 * @param env variables for each worker, such as the storage's endpoint and region
 * @param imagePullSecrets Secrets in the job's own namespace
 */
public record JobDefaults(
    String image,
    String claimSize,
    @Nullable String claimStorageClass,
    String claimAccessMode,
    @Nullable String storageUri,
    @Nullable String storageSecret,
    Map<String, String> env,
    @Nullable String serviceAccount,
    List<String> imagePullSecrets,
    JobPolicy policy) {

  /** Those of a chart that was given nothing but the image. */
  public static JobDefaults of(String image) {
    return new JobDefaults(
        image,
        "10Gi",
        null,
        "ReadWriteOnce",
        null,
        null,
        Map.of(),
        null,
        List.of(),
        JobPolicy.DEFAULT);
  }
}
