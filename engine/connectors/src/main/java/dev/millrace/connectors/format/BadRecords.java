package dev.millrace.connectors.format;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.DeadLetter;
import dev.millrace.runtime.dataflow.Output;
import dev.millrace.runtime.dataflow.SubtaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What becomes of the records that a source's format cannot read: they go to the table's
 * dead-letter table, or else fail the job. Each leaves before its split's position moves past it,
 * so checkpoints cover it exactly as they cover the rows around it.
 */
public final class BadRecords {
  /** Fails on each. */
  public static final BadRecords FAIL = new BadRecords(null);

  private static final Logger LOG = LoggerFactory.getLogger(BadRecords.class);

  private final @Nullable SubtaskContext context;
  private boolean told;

  private BadRecords(@Nullable SubtaskContext context) {
    this.context = context;
  }

  /** For one subtask's readers, which may use it only while they are polled. */
  public static BadRecords of(SubtaskContext context) {
    return new BadRecords(context);
  }

  /**
   * Returns if the source is to go on. The caller takes back the record's rows, by {@link
   * Rows#truncate}.
   *
   * @param origin where the record is, such as {@code topic orders, partition 1, offset 7}
   */
  public void add(String origin, Bytes record, MalformedRecordException problem) {
    Output deadLetters = context == null ? null : context.deadLetters();
    if (context == null || deadLetters == null) {
      throw new MillraceException("Cannot read " + origin + ": " + problem.getMessage());
    }
    if (!told) {
      told = true;
      LOG.warn("{}: {} Such records go to the dead-letter table.", origin, problem.fault());
    }
    context.countUnreadable();
    deadLetters.emit(DeadLetter.of(origin, problem.fault(), record, context.now()));
  }
}
