package dev.millrace.connectors.avro;

import dev.millrace.api.MillraceException;
import dev.millrace.connectors.option.Options;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The certificates for a schema registry. Their files are read only where the job runs. */
final class RegistryTls {
  private record Store(
      String option, @Nullable String location, String type, @Nullable String password) {
    static Store of(Options options, String name, String... types) {
      String location = spelling(options, name + ".location");
      return new Store(
          options.key(location),
          options.text(location),
          options.choice(spelling(options, name + ".type"), "JKS", types),
          options.text(spelling(options, name + ".password")));
    }

    @Nullable KeyStore load() {
      if (location == null) {
        return null;
      }
      try (InputStream in = Files.newInputStream(Path.of(location))) {
        // The JDK's stores of either type read both kinds of file.
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(
            type.equals("PEM") ? null : in, password == null ? null : password.toCharArray());
        if (type.equals("PEM")) {
          for (Certificate each :
              CertificateFactory.getInstance("X.509").generateCertificates(in)) {
            store.setCertificateEntry("trusted-" + store.size(), each);
          }
        }
        return store;
      } catch (IOException | GeneralSecurityException e) {
        throw new MillraceException(
            "Cannot read the file that '%s' names (%s). Check its path, type and password."
                .formatted(option, e));
      }
    }

    @Override
    public String toString() {
      return option;
    }
  }

  private final Store keys;
  private final Store trusted;
  private final String keyPassword;

  RegistryTls(Options options) {
    keys = Store.of(options, "ssl.keystore", "JKS", "PKCS12");
    trusted = Store.of(options, "ssl.truststore", "JKS", "PKCS12", "PEM");
    keyPassword =
        options.text(spelling(options, "ssl.key.password"), Objects.toString(keys.password, ""));
  }

  SSLSocketFactory sockets() {
    try {
      KeyManagerFactory own =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      own.init(keys.load(), keyPassword.toCharArray());
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted.load());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new MillraceException(
          "Cannot use the key in '%s' (%s). Check its password.".formatted(keys, e.getMessage()));
    }
  }

  private static String spelling(Options options, String name) {
    return RegistryAccess.spelling(options, name, name);
  }
}
