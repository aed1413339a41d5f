package dev.millrace.sql.basic;

import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.row.RowBatch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits the rows of a VALUES clause once, as one split whose position says whether it has. */
public final class ValuesSource implements Source {
  private static final byte PENDING = 0;
  private static final byte DONE = 1;

  private final RowBatch rows;

  public ValuesSource(RowBatch rows) {
    this.rows = rows;
  }

  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored) {
    return new Enumerator(restored != null && restored[0] == DONE);
  }

  @Override
  public SourceReader createReader(SubtaskContext context) {
    return split -> new Reader(split.position()[0] == DONE);
  }

  private static byte[] progress(boolean done) {
    return new byte[] {done ? DONE : PENDING};
  }

  private static final class Enumerator implements SplitEnumerator {
    private boolean done;

    Enumerator(boolean done) {
      this.done = done;
    }

    @Override
    public List<Split> discover() {
      List<Split> found = done ? List.of() : List.of(new Split("values", progress(false)));
      done = true;
      return found;
    }

    @Override
    public @Nullable Duration discoveryInterval() {
      return null;
    }

    @Override
    public byte[] snapshot() {
      return progress(done);
    }
  }

  private final class Reader implements SplitReader {
    private boolean done;

    Reader(boolean done) {
      this.done = done;
    }

    @Override
    public @Nullable Batch poll() {
      if (done) {
        return null;
      }
      done = true;
      return rows.size() == 0 ? null : rows;
    }

    @Override
    public boolean isFinished() {
      return done;
    }

    @Override
    public byte[] position() {
      return progress(done);
    }
  }
}
