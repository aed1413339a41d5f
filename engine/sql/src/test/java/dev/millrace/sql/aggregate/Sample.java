package dev.millrace.sql.aggregate;

import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.testing.Script;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** A row for the tests of aggregating operators. Few values, so that they repeat. */
public record Sample(
    String key, long time, @Nullable Long number, @Nullable String text, @Nullable Boolean flag) {
  public static final List<DataType> TYPES =
      List.of(
          DataType.STRING,
          DataType.TIMESTAMP_MILLIS,
          DataType.BIGINT,
          DataType.STRING,
          DataType.BOOLEAN);
  public static final int TIME = 1;
  public static final int NUMBER = 2;
  public static final int TEXT = 3;
  public static final int FLAG = 4;

  public static Sample random(Random random, long time) {
    return new Sample(
        "k" + random.nextInt(3),
        time,
        random.nextInt(6) == 0 ? null : (Long) (random.nextInt(9) - 4L),
        random.nextInt(6) == 0 ? null : "ab".repeat(random.nextInt(3)) + random.nextInt(2),
        random.nextInt(6) == 0 ? null : (Boolean) random.nextBoolean());
  }

  public void insertInto(Script script) {
    script.row(Change.INSERT, key, time, number, text, flag);
  }

  public void deleteFrom(Script script) {
    script.row(Change.DELETE, key, time, number, text, flag);
  }
}
