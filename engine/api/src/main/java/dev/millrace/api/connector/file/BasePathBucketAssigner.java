package dev.millrace.api.connector.file;

/** Puts all files directly into the sink's folder. */
public class BasePathBucketAssigner<T> implements BucketAssigner<T, String> {
  @Override
  public String getBucketId(T element, Context context) {
    return "";
  }
}
