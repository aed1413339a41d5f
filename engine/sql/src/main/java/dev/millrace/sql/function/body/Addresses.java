package dev.millrace.sql.function.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Takes URLs and IPv4 addresses apart as text. Nothing here looks a name up. */
public final class Addresses {
  private Addresses() {}

  // URL accepts the spaces and other characters that real logs hold, and URI does not.
  @SuppressWarnings("deprecation")
  public static @Nullable String part(String text, String part) {
    try {
      URL url = new URL(text);
      return switch (part) {
        case "PROTOCOL" -> url.getProtocol();
        case "HOST" -> url.getHost();
        case "AUTHORITY" -> url.getAuthority();
        case "USERINFO" -> url.getUserInfo();
        case "PATH" -> url.getPath();
        case "FILE" -> url.getFile();
        case "QUERY" -> url.getQuery();
        case "REF" -> url.getRef();
        default -> null;
      };
    } catch (MalformedURLException e) {
      return null;
    }
  }

  public static @Nullable String part(String text, String part, String key) {
    String query = part.equals("QUERY") ? part(text, part) : null;
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      if (pair.startsWith(key + "=")) {
        return pair.substring(key.length() + 1);
      }
    }
    return null;
  }

  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  public static @Nullable String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** With fewer than four parts, the last is still the lowest byte. */
  public static @Nullable Long toNumber(String address) {
    String[] parts = address.split("\\.", 5);
    long number = 0;
    for (int i = 0; i < parts.length; i++) {
      if (parts.length > 4 || !parts[i].matches("0*[0-9]{1,3}") || Long.parseLong(parts[i]) > 255) {
        return null;
      }
      number |= Long.parseLong(parts[i]) << (i == parts.length - 1 ? 0 : 24 - 8 * i);
    }
    return number;
  }

  public static @Nullable Text toAddress(long number, TextBuffer out) {
    if (number >>> 32 != 0) {
      return null;
    }
    out.clear().addNumber(number >> 24, 1);
    for (int shift = 16; shift >= 0; shift -= 8) {
      out.addByte('.').addNumber((number >> shift) & 0xFF, 1);
    }
    return out.done();
  }
}
