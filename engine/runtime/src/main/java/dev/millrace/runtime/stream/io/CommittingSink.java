package dev.millrace.runtime.stream.io;

import dev.millrace.api.connector.sink.Committer;
import dev.millrace.api.connector.sink.CommitterInitContext;
import dev.millrace.api.connector.sink.CommittingSinkWriter;
import dev.millrace.api.connector.sink.SimpleVersionedSerializer;
import dev.millrace.api.connector.sink.SinkWriter.Context;
import dev.millrace.api.connector.sink.SupportsCommitter;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.host.StepPlan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A user's sink with Flink's kind of committer. A piece is a version and a committable's bytes. */
@SuppressWarnings("unchecked")
record CommittingSink(
    Supplier<dev.millrace.api.connector.sink.Sink<@Nullable Object>> copies,
    StepPlan plan,
    Guard guard)
    implements Sink {
  private static final int MAX_RETRIES = 10;

  @Override
  public SinkWriter createWriter(SinkContext context) {
    var sink = copies.get();
    return guard.call(
        () ->
            new Writer(
                this,
                (CommittingSinkWriter<@Nullable Object, Object>)
                    sink.createWriter(UserContext.enter(plan, context)),
                ((SupportsCommitter<Object>) sink).getCommittableSerializer(),
                (OperatorContext) context));
  }

  @Override
  public void publish(byte[] piece) {
    guard.runAsGuest(
        plan.userClasses(),
        () -> {
          SupportsCommitter<Object> sink = (SupportsCommitter<Object>) copies.get();
          byte[] bytes = Arrays.copyOfRange(piece, Integer.BYTES, piece.length);
          Request request =
              new Request(
                  sink.getCommittableSerializer()
                      .deserialize(ByteBuffer.wrap(piece).getInt(), bytes));
          try (Committer<Object> committer = sink.createCommitter(new CommitterInitContext() {})) {
            do {
              request.again = false;
              committer.commit(List.of(request));
            } while (request.again && ++request.retries <= MAX_RETRIES);
          }
          if (request.again) {
            throw new IOException("A commit was put off " + MAX_RETRIES + " times");
          }
        });
  }

  private static final class Writer implements SinkWriter, Context {
    private final Guard guard;
    private final StepPlan.Input input;
    private final CommittingSinkWriter<@Nullable Object, Object> writer;
    private final SimpleVersionedSerializer<Object> serializer;
    private final OperatorContext context;
    private long timestamp;
    private boolean ended;

    Writer(
        CommittingSink sink,
        CommittingSinkWriter<@Nullable Object, Object> writer,
        SimpleVersionedSerializer<Object> serializer,
        OperatorContext context) {
      List<StepPlan.Input> inputs = sink.plan.inputs();
      this.guard = sink.guard;
      this.input = inputs.stream().filter(StepPlan.Input::shared).findAny().orElse(inputs.get(0));
      this.writer = writer;
      this.serializer = serializer;
      this.context = context;
    }

    @Override
    public void write(Batch batch) {
      ObjectBatch records = input.own(batch);
      ended = false;
      guard.run(
          () -> {
            for (int i = 0; i < records.size(); i++) {
              timestamp = records.timestamp(i);
              writer.write(records.values()[i], this);
            }
          });
    }

    @Override
    public List<byte[]> stage() {
      return ended ? List.of() : guard.call(this::prepare);
    }

    private List<byte[]> prepare() throws IOException, InterruptedException {
      ended = context.watermark() == Operator.END_OF_TIME;
      writer.flush(ended);
      List<byte[]> pieces = new ArrayList<>();
      for (Object committable : writer.prepareCommit()) {
        byte[] bytes = serializer.serialize(committable);
        ByteBuffer piece = ByteBuffer.allocate(Integer.BYTES + bytes.length);
        pieces.add(piece.putInt(serializer.getVersion()).put(bytes).array());
      }
      return pieces;
    }

    @Override
    public void close() {
      guard.run(writer::close);
    }

    @Override
    public long currentWatermark() {
      return context.watermark();
    }

    @Override
    public @Nullable Long timestamp() {
      return timestamp == ObjectBatch.NO_TIME ? null : timestamp;
    }
  }

  private static final class Request implements Committer.CommitRequest<Object> {
    private Object committable;
    private int retries;
    private boolean again;

    Request(Object committable) {
      this.committable = committable;
    }

    @Override
    public Object getCommittable() {
      return committable;
    }

    @Override
    public int getNumberOfRetries() {
      return retries;
    }

    @Override
    public void signalFailedWithKnownReason(Throwable cause) {
      LoggerFactory.getLogger(CommittingSink.class)
          .warn("A committer gave up its output: {}", cause.toString());
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable cause) {
      throw new IllegalStateException("A commit failed", cause);
    }

    @Override
    public void retryLater() {
      again = true;
    }

    @Override
    public void updateAndRetryLater(Object updated) {
      committable = updated;
      again = true;
    }

    @Override
    public void signalAlreadyCommitted() {
      again = false;
    }
  }
}
