package dev.millrace.operator.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The names, labels and annotations of a job's objects. They fit for any legal job name. */
public final class Names {
  public static final String PREFIX = "millrace.dev/";
  public static final String JOB_LABEL = "millrace.dev/job";
  public static final String UID_LABEL = "millrace.dev/uid";
  public static final String REVISION_LABEL = "millrace.dev/revision";
  static final String CLAIM_LABEL = "millrace.dev/claim";

  /** The job's whole name, which may be too long for a label. */
  public static final String JOB_ANNOTATION = "millrace.dev/job-name";

  static final String SLOTS_ANNOTATION = "millrace.dev/slots";
  static final String CLAIM_ANNOTATION = "millrace.dev/claim-name";
  static final String STORAGE_ANNOTATION = "millrace.dev/storage";

  private static final int HASH_LENGTH = 10;
  private static final int MAX_LABEL = 63;
  private static final int MAX_NAME = 253;

  /** Kubernetes appends 11 characters to a StatefulSet's name and uses that as a label. */
  private static final int MAX_STATEFUL_SET = 52;

  private Names() {}

  /** A name as a label's value: itself if it fits. */
  public static String label(String name) {
    return fit(name, MAX_LABEL);
  }

  /** The same for each job of this name, so that applying it again finds its state. */
  static String defaultClaim(String job) {
    return fit(job + "-state", MAX_NAME);
  }

  /** Begins like the job's name, and is unique by {@code suffix} alone. Fit for a host name. */
  public static String derived(String job, String suffix) {
    return cut(job.replace('.', '-'), MAX_STATEFUL_SET - suffix.length() - 1) + "-" + suffix;
  }

  public static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, HASH_LENGTH / 2);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  private static String fit(String name, int limit) {
    return name.length() <= limit ? name : cut(name, limit - HASH_LENGTH - 1) + "-" + hash(name);
  }

  private static String cut(String name, int length) {
    return name.substring(0, Math.min(name.length(), length)).replaceAll("[.-]+$", "");
  }
}
