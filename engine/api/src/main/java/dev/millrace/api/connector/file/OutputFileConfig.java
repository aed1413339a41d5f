package dev.millrace.api.connector.file;

import dev.millrace.api.RefusedException;
import java.io.Serializable;

/** What the names of a sink's files begin and end with. */
public final class OutputFileConfig implements Serializable {
  private final String partPrefix;
  private final String partSuffix;

  public OutputFileConfig(String partPrefix, String partSuffix) {
    if (!(partPrefix + partSuffix).matches("[^/\\p{Cc}]{0,100}")) {
      throw new RefusedException(
          "A file's prefix and suffix must be short, and have no slash. Choose folders by buckets.");
    }
    this.partPrefix = partPrefix;
    this.partSuffix = partSuffix;
  }

  public static OutputFileConfigBuilder builder() {
    return new OutputFileConfigBuilder();
  }

  public String getPartPrefix() {
    return partPrefix;
  }

  public String getPartSuffix() {
    return partSuffix;
  }

  /** Sets up the names. */
  public static final class OutputFileConfigBuilder {
    private String prefix = "part";
    private String suffix = "";

    private OutputFileConfigBuilder() {}

    public OutputFileConfigBuilder withPartPrefix(String partPrefix) {
      prefix = partPrefix;
      return this;
    }

    public OutputFileConfigBuilder withPartSuffix(String partSuffix) {
      suffix = partSuffix;
      return this;
    }

    public OutputFileConfig build() {
      return new OutputFileConfig(prefix, suffix);
    }
  }
}
