package dev.millrace.connectors.file;

import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.s3.S3FileStore;
import dev.millrace.connectors.s3.S3Path;
import dev.millrace.connectors.s3.S3Settings;
import dev.millrace.connectors.store.FileErrors;
import dev.millrace.connectors.store.FileStore;
import dev.millrace.connectors.store.LocalStore;
import dev.millrace.runtime.storage.S3Options;
import dev.millrace.runtime.table.OptionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the disk or bucket that a path is on. Nothing of S3 is loaded for a local path. */
final class Stores {
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+)://");
  private static final FileStore LOCAL = new LocalStore();

  private final Map<String, String> settings;
  private final Map<String, String> own = new HashMap<>();

  /** A table's own {@code s3.*} options win over the job's. */
  Stores(Map<String, String> settings, Options options) {
    this.settings = settings;
    for (String key :
        Stream.concat(S3Options.KEYS.stream(), S3Options.ALIASES.keySet().stream()).toList()) {
      String value = options.text(key);
      if (value != null) {
        own.put(key, value);
      }
    }
  }

  FileStore of(String path) {
    return isLocal(path) ? LOCAL : new S3FileStore(S3Settings.of(settings, own));
  }

  static boolean isLocal(String path) {
    return !path.startsWith("s3://");
  }

  /** The one spelling of a path that the user gave. */
  String root(String path) {
    Matcher scheme = SCHEME.matcher(path);
    if (path.regionMatches(true, 0, "file:", 0, 5)) {
      // As in Flink, the rest is a plain path: percent signs and spaces stand for themselves.
      String rest = path.substring(5).replaceFirst("^//(localhost)?(?=/)", "");
      if (rest.startsWith("//")) {
        throw invalid("names a host. Write file:///folder, with three slashes");
      }
      return localRoot(rest);
    }
    if (!scheme.lookingAt()) {
      return localRoot(path);
    }
    if (!S3Path.SCHEMES.contains(scheme.group(1).toLowerCase(Locale.ROOT))) {
      throw invalid(
          "has the scheme '%s', which is not supported. Use a local or mounted path, or an s3: URI"
              .formatted(scheme.group(1)));
    }
    String root = S3Path.parseFolder(path).toString();
    // This refuses bad settings before the job starts.
    of(root);
    return root;
  }

  boolean exists(String root) {
    try {
      return of(root).exists(root);
    } catch (IOException e) {
      throw FileErrors.cannot("list", root, e);
    }
  }

  static boolean isLocalFile(String root) {
    return isLocal(root) && Files.isRegularFile(Path.of(root));
  }

  private static String localRoot(String path) {
    if (path.isBlank()) {
      throw invalid("is empty. Set it to a file or a folder");
    }
    try {
      return Path.of(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw invalid("is not a valid path: " + e.getReason());
    }
  }

  private static OptionException invalid(String problem) {
    return new OptionException("path", "The option 'path' " + problem + ".");
  }
}
