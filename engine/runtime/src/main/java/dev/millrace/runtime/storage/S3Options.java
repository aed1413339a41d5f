package dev.millrace.runtime.storage;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The job options that say how to reach S3, under Flink's keys where it has one. */
public final class S3Options {
  public static final String ENDPOINT = "s3.endpoint";
  public static final String REGION = "s3.region";
  public static final String PATH_STYLE = "s3.path-style-access";
  public static final String ACCESS_KEY = "s3.access-key";
  public static final String SECRET_KEY = "s3.secret-key";
  public static final String SESSION_TOKEN = "s3.session-token";
  public static final String SSL = "s3.ssl.enabled";
  public static final String OUTAGE_TIMEOUT = "s3.outage-timeout";

  public static final Set<String> KEYS =
      Set.of(
          ENDPOINT, REGION, PATH_STYLE, ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, SSL, OUTAGE_TIMEOUT);

  /** Flink's S3 plug-ins spell some keys differently. */
  public static final Map<String, String> ALIASES =
      Map.of(
          "s3.endpoint.region", REGION,
          "s3.path.style.access", PATH_STYLE,
          "s3.access.key", ACCESS_KEY,
          "s3.secret.key", SECRET_KEY,
          "s3.session.token", SESSION_TOKEN,
          "s3.connection.ssl.enabled", SSL);

  /** What those plug-ins take in place of {@code s3.}. */
  private static final Pattern PREFIX = Pattern.compile("^(?:s3a|fs\\.s3a|presto\\.s3)\\.");

  /** Ignoring these would store data unencrypted, or as someone else. */
  private static final Map<Pattern, String> REFUSED =
      Map.of(
          Pattern.compile("s3\\.(sse|server-side-encryption|encryption|kms-key-id)\\b.*"),
          "Set the bucket's default encryption instead.",
          Pattern.compile("s3\\.(assume-role|assumed\\.role|iam-role)\\b.*"),
          "Give the role through a service account or an AWS profile.",
          Pattern.compile("s3\\.bucket\\..*"),
          "Give a bucket's own settings in its table's WITH clause.");

  private S3Options() {}

  /** The usual spelling of a key. One that is not about S3 stays as it is. */
  public static String canonical(String key) {
    String plain = PREFIX.matcher(key).replaceFirst("s3.");
    return KEYS.contains(plain) ? plain : ALIASES.getOrDefault(plain, key);
  }

  /** What to do instead, if the key asks for something that is not supported. */
  public static Optional<String> refusal(String key) {
    String plain = PREFIX.matcher(key).replaceFirst("s3.");
    return REFUSED.entrySet().stream()
        .filter(refused -> refused.getKey().matcher(plain).matches())
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
