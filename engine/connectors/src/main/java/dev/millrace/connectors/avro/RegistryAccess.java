package dev.millrace.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.option.Options;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Where a schema registry is, and how to log in to it. It shows only the addresses. */
final class RegistryAccess {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final String FORM =
      "a URL such as 'https://registry:8081', or several with commas between";
  private static final Pattern URL = Pattern.compile("(?s)(https?://)(?:(.*)@)?([^@?#\\s]+?)/*");
  private static final Pattern NEXT_URL = Pattern.compile("\\s*,\\s*(?=https?://)");

  private final List<String> addresses = new ArrayList<>();
  private final Map<String, String> headers = new HashMap<>();
  private final RegistryTls tls;
  private final Duration patience;

  RegistryAccess(Options options) {
    String urlOption = spelling(options, "url");
    String userInUrl = null;
    for (String url : NEXT_URL.split(options.required(urlOption, FORM).strip(), -1)) {
      Matcher parts = URL.matcher(url);
      try {
        if (!parts.matches()
            || URI.create(parts.group(1) + parts.group(3)).getAuthority() == null) {
          throw new IllegalArgumentException();
        }
        if (parts.group(2) != null) {
          userInUrl = URLDecoder.decode(parts.group(2).replace("+", "%2B"), UTF_8);
        }
      } catch (IllegalArgumentException e) {
        throw options.invalid(urlOption, "must be " + FORM);
      }
      addresses.add(parts.group(1) + parts.group(3));
    }
    headers.put("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    logIn(options, userInUrl);
    tls = new RegistryTls(options);
    patience =
        Objects.requireNonNullElse(options.duration("max-retry-timeout"), Duration.ofSeconds(30));
  }

  /** The option's name, or its older one if the table uses that. */
  static String spelling(Options options, String name) {
    options.accept(name);
    return options.text("schema-registry." + name) == null ? name : "schema-registry." + name;
  }

  /** The name under which the table gives an option: Flink's own, or one of Confluent's client. */
  static String spelling(Options options, String name, String property) {
    List<String> names =
        List.of(name, "properties." + property, "properties.schema.registry." + property);
    return names.stream().filter(it -> options.text(it) != null).toList().stream()
        .findFirst()
        .orElse(name);
  }

  Duration patience() {
    return patience;
  }

  /** Follows no redirect, which would take the credentials elsewhere. */
  HttpURLConnection open(int attempt, String path) throws IOException {
    URI uri = URI.create(addresses.get(attempt % addresses.size()) + path);
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls.sockets());
    }
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    headers.forEach(connection::setRequestProperty);
    return connection;
  }

  @Override
  public String toString() {
    return String.join(", ", addresses);
  }

  private void logIn(Options options, @Nullable String userInUrl) {
    String userOption = spelling(options, "basic-auth.user-info", "basic.auth.user.info");
    String source =
        options.choice(
            spelling(options, "basic-auth.credentials-source", "basic.auth.credentials.source"),
            options.text(userOption) == null ? "URL" : "USER_INFO",
            "URL",
            "USER_INFO");
    String user =
        source.equals("URL") ? userInUrl : options.required(userOption, "'user:password'");
    if (user != null) {
      headers.put(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
    }
    options.choice(
        spelling(options, "bearer-auth.credentials-source", "bearer.auth.credentials.source"),
        "STATIC_TOKEN",
        "STATIC_TOKEN");
    String tokenOption = spelling(options, "bearer-auth.token", "bearer.auth.token");
    if (user != null && options.text(tokenOption) != null) {
      throw options.invalid(tokenOption, "cannot be set along with a user and password");
    }
    header(options, tokenOption, "Authorization", "Bearer ");
    header(options, "properties.bearer.auth.logical.cluster", "target-sr-cluster", "");
    header(options, "properties.bearer.auth.identity.pool.id", "Confluent-Identity-Pool-Id", "");
  }

  private void header(Options options, String option, String name, String prefix) {
    String value = options.text(option);
    if (value != null) {
      if (!value.strip().matches("[!-~]+")) {
        throw options.invalid(option, "must be printable ASCII, without spaces");
      }
      headers.put(name, prefix + value.strip());
    }
  }
}
