package dev.millrace.connectors.s3;

import dev.millrace.runtime.storage.Storage;
import dev.millrace.runtime.storage.StorageProvider;
import java.util.Map;
import java.util.Set;

/** Keeps a job's state in S3. */
public final class S3StorageProvider implements StorageProvider {
  @Override
  public Set<String> schemes() {
    return S3Path.SCHEMES;
  }

  @Override
  public Storage open(String uri, Map<String, String> options) {
    return new S3Storage(new S3Objects(S3Settings.of(options)), S3Path.parseFolder(uri));
  }
}
