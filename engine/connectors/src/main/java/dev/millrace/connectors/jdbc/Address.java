package dev.millrace.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL, taken apart so that no driver and no message ever sees a password inside it.
 *
 * @param scheme all between {@code jdbc:} and {@code ://}
 * @param place the hosts and the database, which may be shown
 * @param properties the parameters, with the user and password from before an {@code @}
 */
record Address(Dialect dialect, String scheme, String place, Map<String, String> properties) {
  static final String FORM =
      "a URL such as 'jdbc:postgresql://host:5432/database', 'jdbc:mysql://host:3306/database' or"
          + " 'jdbc:mariadb://host:3306/database'";

  private static final String HOST = "(?:\\[[\\p{XDigit}:.]++]|[\\w.-]++)(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(
          "(?s)jdbc:(?<scheme>(?:[\\w-]++:)?(?<kind>postgresql|mysql|mariadb)(?::\\w++)?)://"
              + "(?:(?<user>[^:/?]*?)(?::(?<password>.*?))?@)??"
              + "(?<place>(?:%s(?:,%s){0,30})?(?:/[^/?@;&=:]*+)?)".formatted(HOST, HOST)
              + "(?:\\?(?<query>.*))?");

  /** Throws IllegalArgumentException, without the text, if it is no such URL. */
  static Address parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException();
    }
    String kind = parts.group("kind");
    Map<String, String> properties = new LinkedHashMap<>();
    for (String name : List.of("user", "password")) {
      if (parts.group(name) != null) {
        properties.put(name, decode(parts.group(name).replace("+", "%2B"), parts.group(name)));
      }
    }
    for (String parameter : Objects.toString(parts.group("query"), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      String value = pair.length == 2 ? pair[1] : "";
      if (!pair[0].isEmpty()) {
        // MariaDB's URLs, unlike the others, have no escapes.
        properties.put(pair[0], kind.equals("mariadb") ? value : decode(value, value));
      }
    }
    return new Address(
        kind.equals("postgresql") ? Dialect.POSTGRESQL : Dialect.MYSQL,
        parts.group("scheme"),
        parts.group("place"),
        properties);
  }

  /** A password from a Secret may hold a percent sign that is no escape. */
  private static String decode(String text, String otherwise) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEscaped) {
      return otherwise;
    }
  }

  /** Without parameters. */
  String url() {
    return "jdbc:" + scheme + "://" + place + (place.contains("/") ? "" : "/");
  }

  @Override
  public String toString() {
    return dialect.product + " at " + place;
  }
}
