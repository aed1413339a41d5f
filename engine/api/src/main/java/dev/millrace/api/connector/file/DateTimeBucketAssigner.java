package dev.millrace.api.connector.file;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Names folders by the processing time; by default, one for each hour in the system's zone. */
public class DateTimeBucketAssigner<T> implements BucketAssigner<T, String> {
  private static final String HOURLY = "yyyy-MM-dd--HH";

  private final String pattern;
  private final ZoneId zone;
  private transient long lastTime;
  private transient @Nullable String lastBucket;
  private transient @Nullable DateTimeFormatter formatter;

  public DateTimeBucketAssigner() {
    this(HOURLY);
  }

  public DateTimeBucketAssigner(String pattern) {
    this(pattern, ZoneId.systemDefault());
  }

  public DateTimeBucketAssigner(ZoneId zone) {
    this(HOURLY, zone);
  }

  public DateTimeBucketAssigner(String pattern, ZoneId zone) {
    this.pattern = pattern;
    this.zone = zone;
  }

  @Override
  public String getBucketId(T element, Context context) {
    if (formatter == null) {
      formatter = DateTimeFormatter.ofPattern(pattern).withZone(zone);
    }
    if (lastBucket == null || lastTime != context.currentProcessingTime()) {
      lastTime = context.currentProcessingTime();
      lastBucket = formatter.format(Instant.ofEpochMilli(lastTime));
    }
    return lastBucket;
  }
}
