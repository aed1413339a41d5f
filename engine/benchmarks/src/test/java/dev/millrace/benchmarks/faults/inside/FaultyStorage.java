package dev.millrace.benchmarks.faults.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.storage.FileStorage;
import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.storage.StorageProvider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A real storage behind {@link Mishaps}. Its URI is {@code faulty://} and then the real location.
 */
public record FaultyStorage(Storage real) implements Storage {
  public static final String PREFIX = "faulty://";
  private static final Pattern ENTRY_KIND = Pattern.compile("\"kind\":\"(\\w+)\"");

  /** Found on the class path of the runner's workers. */
  public static final class Provider implements StorageProvider {
    @Override
    public Set<String> schemes() {
      return Set.of("faulty");
    }

    @Override
    public Storage open(String uri, Map<String, String> options) {
      return new FaultyStorage(real(uri.substring(PREFIX.length()), options));
    }
  }

  public static Storage real(String location, Map<String, String> options) {
    return location.startsWith("s3:")
        ? StorageProvider.of("s3").open(location, options)
        : new FileStorage(Path.of(location));
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    String action = "create " + (path.startsWith("log/") ? "log/" + kind(content) : path);
    Mishaps.pass("before " + action);
    boolean created =
        real.createIfAbsent(
            path,
            out -> {
              content.writeTo(out);
              if (Mishaps.strikes(Mishaps.Spell.FULL)) {
                throw new IOException("No space left on device");
              }
            });
    Mishaps.pass("after " + action);
    return created;
  }

  @Override
  public byte[] read(String path) throws IOException {
    Mishaps.pass("before read " + path);
    return real.read(path);
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    Mishaps.pass("before read " + path);
    return real.open(path, offset);
  }

  @Override
  public InputStream open(String path, long offset, long length) throws IOException {
    Mishaps.pass("before read " + path);
    return real.open(path, offset, length);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    Mishaps.pass("before list " + folder);
    return real.list(folder);
  }

  @Override
  public void delete(String path) throws IOException {
    Mishaps.pass("before delete " + path);
    real.delete(path);
    Mishaps.pass("after delete " + path);
  }

  @Override
  public String describe(String path) {
    return real.describe(path);
  }

  private static String kind(Content entry) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    entry.writeTo(text);
    return ENTRY_KIND.matcher(text.toString(UTF_8)).results().findFirst().orElseThrow().group(1);
  }
}
