package dev.millrace.runtime.storage;

import dev.millrace.api.RefusedException;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/** Opens storage that a URI names. Found by its scheme through {@link ServiceLoader}. */
public interface StorageProvider {
  /** In lower case. */
  Set<String> schemes();

  /**
   * Checks the URI and the options, and contacts nothing.
   *
   * @param options the job's, which may hold secrets
   */
  Storage open(String uri, Map<String, String> options);

  static StorageProvider of(String scheme) {
    for (StorageProvider provider :
        ServiceLoader.load(StorageProvider.class, StorageProvider.class.getClassLoader())) {
      if (provider.schemes().contains(scheme.toLowerCase(Locale.ROOT))) {
        return provider;
      }
    }
    throw new RefusedException(
        "State cannot be kept in '" + scheme + ":' storage. Give a folder or an s3: URI.");
  }
}
