package dev.millrace.runtime.stream.io;

import dev.millrace.api.connector.source.SplitSource;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.SourceReader;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.SubtaskContext;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectBatchBuilder;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A user's source, as the runtime reads it. */
record UserSource(
    Supplier<SplitSource<Object, Object>> copies,
    @Nullable Duration interval,
    SelfDescribing<Object> positions,
    StepPlan plan)
    implements Source {
  private static final long RETRY_NANOS = 10_000_000;
  private static final long LONGEST_BATCH_NANOS = 20_000_000;

  @Override
  public boolean isBounded() {
    return interval == null;
  }

  @Override
  public SplitEnumerator createEnumerator(int parallelism, byte @Nullable [] restored)
      throws IOException {
    Set<String> known = new LinkedHashSet<>();
    if (restored != null) {
      known.addAll(List.of(Json.read(restored, String[].class)));
    }
    SplitSource<Object, Object> source = copies.get();
    return new SplitEnumerator() {
      @Override
      public List<Split> discover() {
        List<Split> found = new ArrayList<>();
        new Guard(plan.name())
            .runAsGuest(
                plan.userClasses(),
                () ->
                    source
                        .splits()
                        .forEach(
                            (id, start) -> {
                              if (known.add(id)) {
                                found.add(new Split(id, positions.encode(start)));
                              }
                            }));
        return found;
      }

      @Override
      public @Nullable Duration discoveryInterval() {
        return interval;
      }

      @Override
      public byte[] snapshot() {
        return Json.write(known);
      }
    };
  }

  @Override
  public SourceReader createReader(SubtaskContext subtask) {
    UserContext context = UserContext.enter(plan, subtask);
    SplitSource<Object, Object> source = copies.get();
    Guard guard = new Guard(plan.name());
    return split ->
        guard.call(
            () ->
                new Reading(
                    this,
                    subtask,
                    source.open(split.id(), positions.decode(split.position()), context)));
  }

  private static final class Reading implements SplitReader, SplitSource.Output<Object> {
    private final SubtaskContext subtask;
    private final SplitSource.Reader<Object, Object> reader;
    private final SelfDescribing<Object> positions;
    private final Guard guard;
    private final UnaryOperator<@Nullable Object> copier;
    private final ObjectBatchBuilder records = new ObjectBatchBuilder();
    private boolean finished;

    Reading(UserSource source, SubtaskContext subtask, SplitSource.Reader<Object, Object> reader) {
      this.subtask = subtask;
      this.reader = reader;
      this.positions = source.positions;
      this.guard = new Guard(source.plan.name());
      this.copier = SourceNodes.copier(source.plan);
    }

    @Override
    public @Nullable Batch poll() {
      long began = System.nanoTime();
      guard.run(
          () -> {
            int before;
            do {
              before = records.size();
              finished = !reader.poll(this);
            } while (!finished
                && records.size() > before
                && records.size() < subtask.batchSize()
                && System.nanoTime() - began < LONGEST_BATCH_NANOS);
          });
      return records.size() == 0 ? null : records.build();
    }

    @Override
    public void collect(Object record) {
      collect(record, ObjectBatch.NO_TIME);
    }

    @Override
    public void collect(Object record, long timestamp) {
      records.add(copier.apply(record), timestamp);
    }

    @Override
    public long nanosUntilReady() {
      return RETRY_NANOS;
    }

    @Override
    public boolean isFinished() {
      return finished;
    }

    @Override
    public byte[] position() {
      return guard.call(() -> positions.encode(reader.position()));
    }

    @Override
    public void close() {
      guard.run(reader::close);
    }
  }
}
