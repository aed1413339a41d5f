package dev.millrace.connectors.s3;

import dev.millrace.api.RefusedException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An object, or the folder of the objects whose keys go on from it with a slash.
 *
 * @param key empty for the whole bucket
 */
public record S3Path(String bucket, String key) {
  public static final Set<String> SCHEMES = Set.of("s3", "s3a", "s3p");

  private static final Pattern URI =
      Pattern.compile("(?is)s3[ap]?://([a-z0-9][a-z0-9._-]{1,254})(?:/(.*))?");

  /** As in Flink, the key is plain text: percent signs and spaces stand for themselves. */
  public static S3Path parse(String uri) {
    Matcher matcher = URI.matcher(uri);
    if (!matcher.matches()) {
      // It is not quoted, as it may hold credentials.
      throw new RefusedException(
          "An S3 location must have the form s3://BUCKET/FOLDER. Give the server as 's3.endpoint',"
              + " and credentials as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
    }
    return new S3Path(matcher.group(1), matcher.group(2) == null ? "" : matcher.group(2));
  }

  /** Parses what a user typed, where stray slashes mean nothing. */
  public static S3Path parseFolder(String uri) {
    S3Path path = parse(uri);
    return new S3Path(path.bucket, "").resolve(path.key);
  }

  S3Path resolve(String relative) {
    StringBuilder resolved = new StringBuilder(key);
    for (String name : relative.split("/", -1)) {
      if (name.equals("..")) {
        throw new RefusedException("The path " + relative + " has '..' in it. Spell it out.");
      }
      if (!name.isEmpty() && !name.equals(".")) {
        resolved.append(resolved.isEmpty() ? "" : "/").append(name);
      }
    }
    return new S3Path(bucket, resolved.toString());
  }

  /** What the keys in this folder begin with. */
  String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  @Override
  public String toString() {
    return "s3://" + bucket + (key.isEmpty() ? "" : "/" + key);
  }
}
