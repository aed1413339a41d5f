package dev.millrace.api.connector.file;

import java.io.File;
import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A local or mounted file or folder, as a path or a {@code file:} URI, or an {@code s3:} URI. */
public final class Path implements Serializable {
  private final String location;

  public Path(String location) {
    this.location = location;
  }

  public Path(URI uri) {
    this(
        "file".equalsIgnoreCase(uri.getScheme()) && uri.getAuthority() == null && !uri.isOpaque()
            ? "file:" + uri.getPath()
            : uri.toString());
  }

  public Path(String parent, String child) {
    this(parent + "/" + child);
  }

  public Path(Path parent, String child) {
    this(parent.location, child);
  }

  public static Path fromLocalFile(File file) {
    return new Path(file.toURI());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Path that && location.equals(that.location);
  }

  @Override
  public int hashCode() {
    return location.hashCode();
  }

  @Override
  public String toString() {
    return location;
  }
}
