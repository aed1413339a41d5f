package dev.millrace.runtime.storage;

import java.util.Map;
import java.util.Set;

/** The job options that say how to reach S3, under Flink's keys where it has one. */
public final class S3Options {
  public static final String ENDPOINT = "s3.endpoint";
  public static final String REGION = "s3.region";
  public static final String PATH_STYLE = "s3.path-style-access";
  public static final String ACCESS_KEY = "s3.access-key";
  public static final String SECRET_KEY = "s3.secret-key";
  public static final String SESSION_TOKEN = "s3.session-token";
  public static final String OUTAGE_TIMEOUT = "s3.outage-timeout";

  /** Flink's S3 plug-ins spell some keys differently. */
  public static final Map<String, String> ALIASES =
      Map.of(
          "s3.endpoint.region", REGION,
          "s3.path.style.access", PATH_STYLE,
          "s3.access.key", ACCESS_KEY,
          "s3.secret.key", SECRET_KEY,
          "s3.session.token", SESSION_TOKEN);

  public static final Set<String> KEYS =
      Set.of(ENDPOINT, REGION, PATH_STYLE, ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, OUTAGE_TIMEOUT);

  private S3Options() {}
}
