package dev.millrace.testkit;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.exchange.Outlet;
import dev.millrace.runtime.exchange.Router;
import dev.millrace.runtime.exchange.Signal;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.batch.ObjectBatchCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Runs the subtasks of one operator on the test's thread, with the engine's routing and state. */
final class Bench {
  final Node.Transform node;
  final Map<List<Object>, DoubleSupplier> gauges = new HashMap<>();
  long now;
  long watermark = Long.MIN_VALUE;
  long lateRecords;
  long snapshots;

  private final Map<Integer, List<Emitted<?>>> outputs = new HashMap<>();
  private final List<Subtask> subtasks = new ArrayList<>();
  private final List<Router> routers = new ArrayList<>();

  Bench(Node.Transform node) {
    this.node = node;
  }

  void start(int parallelism, @Nullable Snapshot restored) {
    StateSpec spec = node.state();
    if (restored != null && restored.schema != null) {
      StateSpec.Verdict verdict =
          spec == null
              ? new StateSpec.Verdict(false, "the operator has none")
              : spec.check().apply(restored.schema);
      if (!verdict.kept()) {
        throw new RefusedException("The state would be lost: " + verdict.explanation());
      }
    }
    stop();
    watermark = restored == null ? Long.MIN_VALUE : restored.watermark;
    try {
      for (int index = 0; index < parallelism; index++) {
        Subtask subtask = new Subtask(this, index, parallelism, restored);
        subtasks.add(subtask);
        subtask.operator.open(subtask);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (Edge edge : node.inputs()) {
      int input = routers.size();
      List<Outlet> outlets =
          subtasks.stream().<Outlet>map(subtask -> new Direct(subtask.operator, input)).toList();
      routers.add(new Router(edge, outlets, 0, 1, Subtask.KEY_GROUPS));
    }
  }

  void stop() {
    subtasks.forEach(subtask -> subtask.operator.close());
    subtasks.clear();
    routers.clear();
    gauges.clear();
  }

  void process(int input, Object value, long timestamp) {
    // The test keeps its object, so each subtask gets its own.
    ObjectBatchCodec codec = (ObjectBatchCodec) node.inputs().get(input).from().codec();
    routers
        .get(input)
        .emit(
            new ObjectBatch(new Object[] {value}, new long[] {timestamp}, 1)
                .copy(codec.serializer()));
  }

  void advance(long to) {
    if (to > watermark) {
      watermark = to;
      subtasks.forEach(subtask -> subtask.operator.onWatermark(to));
    }
  }

  void setClock(long to) {
    now = to;
    for (Subtask subtask : subtasks) {
      if (subtask.operator.nextWakeUp() <= to) {
        subtask.operator.onProcessingTime(to);
      }
    }
  }

  Snapshot snapshot() {
    snapshots++;
    StateSpec spec = node.state();
    Snapshot snapshot = new Snapshot(spec == null ? null : spec.schema(), watermark);
    try {
      for (Subtask subtask : subtasks) {
        subtask.writeTo(snapshot);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return snapshot;
  }

  @SuppressWarnings("NullAway") // A function may emit null.
  void collect(int output, ObjectBatch batch) {
    for (int i = 0; i < batch.size(); i++) {
      Long time = batch.timestamp(i) == ObjectBatch.NO_TIME ? null : batch.timestamp(i);
      outputs
          .computeIfAbsent(output, absent -> new ArrayList<>())
          .add(new Emitted<>(batch.values()[i], time));
    }
  }

  @SuppressWarnings("unchecked")
  <T> List<Emitted<T>> take(int output) {
    List<Emitted<?>> taken = outputs.remove(output);
    return taken == null ? List.of() : taken.stream().map(record -> (Emitted<T>) record).toList();
  }

  private record Direct(Operator operator, int input) implements Outlet {
    @Override
    public void send(Batch batch) {
      operator.process(input, batch);
      operator.flush();
    }

    @Override
    public void send(Signal signal) {
      throw new IllegalStateException("The bench gives watermarks to the operators itself");
    }
  }
}
