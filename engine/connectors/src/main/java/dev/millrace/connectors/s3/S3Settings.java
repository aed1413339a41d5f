package dev.millrace.connectors.s3;

import dev.millrace.runtime.storage.S3Options;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.util.Durations;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to reach S3. What is null is left to the AWS SDK. */
public record S3Settings(
    @Nullable URI endpoint,
    @Nullable String region,
    boolean pathStyle,
    @Nullable String accessKey,
    @Nullable String secretKey,
    @Nullable String sessionToken,
    Duration outageTimeout) {

  /** Reads its own keys and ignores the rest. Where two maps have a key, the later one wins. */
  @SafeVarargs
  public static S3Settings of(Map<String, String>... layers) {
    Map<String, String> options = new HashMap<>();
    for (Map<String, String> layer : layers) {
      if (layer.keySet().stream()
          .map(S3Options::canonical)
          .anyMatch(S3Options.ACCESS_KEY::equals)) {
        // A token belongs to the keys that it came with.
        options.remove(S3Options.SESSION_TOKEN);
      }
      layer.forEach(
          (key, value) -> {
            String instead = S3Options.refusal(key).orElse(null);
            if (instead != null) {
              throw new OptionException(
                  key, "The option '" + key + "' is not supported. " + instead);
            }
            options.put(S3Options.canonical(key), value.strip());
          });
    }
    options.values().removeIf(String::isEmpty);
    URI endpoint =
        endpoint(
            given(options, S3Options.ENDPOINT, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"),
            flag(options, S3Options.SSL, true));
    // Few other servers than Amazon's have a host name for each bucket.
    boolean pathStyle = flag(options, S3Options.PATH_STYLE, endpoint != null);
    String accessKey = options.get(S3Options.ACCESS_KEY);
    String secretKey = options.get(S3Options.SECRET_KEY);
    if ((accessKey == null) != (secretKey == null)) {
      throw bad(
          accessKey == null ? S3Options.SECRET_KEY : S3Options.ACCESS_KEY,
          "is only half of the credentials. Give both 's3.access-key' and 's3.secret-key'");
    }
    return new S3Settings(
        endpoint,
        given(options, S3Options.REGION, "AWS_REGION", "AWS_DEFAULT_REGION"),
        pathStyle,
        accessKey,
        secretKey,
        options.get(S3Options.SESSION_TOKEN),
        Durations.parse(options.getOrDefault(S3Options.OUTAGE_TIMEOUT, "5 min"))
            .orElseThrow(() -> bad(S3Options.OUTAGE_TIMEOUT, "must be " + Durations.EXAMPLES)));
  }

  /** Names the server in messages. */
  String server() {
    return endpoint == null ? "Amazon S3" : endpoint.toString();
  }

  @Override
  public String toString() {
    return server();
  }

  private static @Nullable String given(
      Map<String, String> options, String key, String... variables) {
    return Stream.concat(Stream.of(options.get(key)), Stream.of(variables).map(System::getenv))
        .filter(Objects::nonNull)
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(null);
  }

  private static boolean flag(Map<String, String> options, String key, boolean fallback) {
    String text = options.getOrDefault(key, String.valueOf(fallback));
    if (!text.matches("(?i)true|false")) {
      throw bad(key, "must be 'true' or 'false'");
    }
    return Boolean.parseBoolean(text);
  }

  private static @Nullable URI endpoint(@Nullable String text, boolean secure) {
    if (text == null) {
      return null;
    }
    try {
      URI uri = new URI(text.contains("://") ? text : (secure ? "https://" : "http://") + text);
      if (uri.getHost() != null
          && uri.getUserInfo() == null
          && uri.getQuery() == null
          && uri.getScheme().matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message quotes the text, which may hold credentials.
    }
    throw bad(
        S3Options.ENDPOINT,
        "(or AWS_ENDPOINT_URL) must be a URL such as 'http://host:9000', without credentials");
  }

  private static OptionException bad(String key, String problem) {
    return new OptionException(key, "The option '" + key + "' " + problem + ".");
  }
}
