package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Base64;
import javax.net.ssl.SSLException;

/** Reads a file over https. A user and password in the URI go to that server alone. */
final class HttpsDownload {
  private static final int MAX_REDIRECTS = 5;
  private static final int SILENCE_MILLIS = 30_000;

  /** Its message holds no part of a URI. */
  private static final class Unusable extends IOException {
    Unusable(String message) {
      super(message);
    }
  }

  private HttpsDownload() {}

  static InputStream open(URI first, long maxBytes) throws IOException {
    URI uri = first;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!"https".equalsIgnoreCase(uri.getScheme()) || uri.getHost() == null) {
        throw new Unusable("it leads to no https host");
      }
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
      connection.setConnectTimeout(SILENCE_MILLIS);
      connection.setReadTimeout(SILENCE_MILLIS);
      connection.setInstanceFollowRedirects(false);
      connection.setRequestProperty("Accept", "*/*");
      if (first.getUserInfo() != null
          && uri.getHost().equals(first.getHost())
          && uri.getPort() == first.getPort()) {
        byte[] credentials = first.getUserInfo().getBytes(UTF_8);
        connection.setRequestProperty(
            "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
      }
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK && connection.getContentLengthLong() <= maxBytes) {
        return connection.getInputStream();
      }
      String next = connection.getHeaderField("Location");
      connection.disconnect();
      if (status == HttpURLConnection.HTTP_OK) {
        throw new Unusable("it is larger than " + (maxBytes >> 20) + " MiB");
      } else if (status / 100 != 3 || next == null) {
        throw new Unusable("the server answered " + status);
      }
      try {
        uri = uri.resolve(next);
      } catch (IllegalArgumentException e) {
        throw new Unusable("it is redirected to an invalid address");
      }
    }
    throw new Unusable("it is redirected more than " + MAX_REDIRECTS + " times");
  }

  /** The failure's kind, in words that cannot hold a secret. */
  static String explain(IOException failure) {
    if (failure instanceof SSLException) {
      return "TLS failed; the JVM may not trust the server's certificate";
    }
    return failure instanceof Unusable
        ? String.valueOf(failure.getMessage())
        : failure.getClass().getSimpleName();
  }
}
