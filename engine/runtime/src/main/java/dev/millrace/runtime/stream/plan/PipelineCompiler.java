package dev.millrace.runtime.stream.plan;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.Operation;
import dev.millrace.api.plan.Partitioning;
import dev.millrace.api.plan.Pipeline;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.OutputTag;
import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Stream;
import dev.millrace.runtime.stream.batch.ObjectBatchCodec;
import dev.millrace.runtime.stream.batch.ObjectKeys;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.host.StepPlan;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the steps that a Java program recorded into a job graph. */
public final class PipelineCompiler {
  private final Pipeline pipeline;
  private final ClassLoader userClasses;
  private final Map<Class<?>, Translation<?>> translations = new HashMap<>();
  private final Map<Step, Integer> nodes = new HashMap<>();
  private final Map<Step, StepPlan> plans = new HashMap<>();
  private final Map<Step, List<Feed>> readers = new HashMap<>();
  private final JobGraph.Builder graph = new JobGraph.Builder();

  private PipelineCompiler(Pipeline pipeline, ClassLoader userClasses) {
    this.pipeline = pipeline;
    this.userClasses = userClasses;
    for (Translation<?> translation :
        ServiceLoader.load(Translation.class, getClass().getClassLoader())) {
      translations.put(translation.operation(), translation);
    }
    for (Step step : pipeline.steps()) {
      readers.put(step, new ArrayList<>());
      step.inputs().stream()
          .flatMap(List::stream)
          .forEach(feed -> readersOf(feed.step()).add(feed));
    }
  }

  /** Throws {@link RefusedException} if the program cannot run. */
  public static JobGraph compile(Pipeline pipeline, ClassLoader userClasses) {
    PipelineCompiler compiler = new PipelineCompiler(pipeline, userClasses);
    Map<Step, String> ids = StepIds.of(pipeline.steps());
    for (Step step : pipeline.steps()) {
      try {
        compiler.add(step, Objects.requireNonNull(ids.get(step)));
      } catch (RefusedException e) {
        throw new RefusedException("Operator '" + step.name() + "': " + e.getMessage(), e);
      }
    }
    return compiler.graph.build();
  }

  private void add(Step step, String id) {
    List<Edge> edges = new ArrayList<>();
    List<StepPlan.Input> inputs = new ArrayList<>();
    Serializer<Object> keySerializer = null;
    for (int logical = 0; logical < step.inputs().size(); logical++) {
      for (Feed feed : step.inputs().get(logical)) {
        Supplier<ObjectKeys> keys = null;
        if (feed.partitioning() instanceof Partitioning.Keyed<?, ?> keyed) {
          Serializer<Object> own = Serializers.forKey(erase(keyed.keyType()));
          if (keySerializer != null && !keySerializer.schema().equals(own.schema())) {
            throw new RefusedException(
                "Its inputs have keys of different types. Give both the same.");
          }
          keySerializer = own;
          keys = keys(step.name(), keyed.selector(), own);
        }
        int output = feed.side() == null ? 0 : feed.step().sideOutputs().indexOf(feed.side()) + 1;
        Serializer<Object> values =
            Objects.requireNonNull(
                Objects.requireNonNull(plans.get(feed.step())).outputs().get(output));
        Stream stream =
            new Stream(
                Objects.requireNonNull(nodes.get(feed.step())),
                output,
                new ObjectBatchCodec(values));
        Edge edge =
            keys != null
                ? stream.keyedBy(keys)
                : Dealers.edge(stream, feed.partitioning(), step.name());
        edges.add(mayChain(feed.step(), step) ? edge : edge.unchained());
        boolean shared =
            reads(feed.step(), feed.side()) > 1
                || feed.partitioning() == Partitioning.Plain.BROADCAST;
        inputs.add(new StepPlan.Input(logical, values, shared, keys));
      }
    }
    StepPlan plan =
        new StepPlan(
            step.name(),
            inputs,
            outputs(step),
            step.sideOutputs(),
            keySerializer,
            pipeline.parameters(),
            userClasses,
            pipeline.accumulators());
    plans.put(step, plan);
    StepContext context =
        new StepContext(step, id, parallelism(step), edges, plan, pipeline.options());
    if (step.operation() instanceof Subgraph several) {
      nodes.put(step, several.addTo(graph, context));
      return;
    }
    Translation<?> translation =
        Objects.requireNonNull(translations.get(step.operation().getClass()));
    nodes.put(step, graph.add(translate(translation, context)));
  }

  private static <O extends Operation> Node translate(
      Translation<O> translation, StepContext step) {
    return translation.translate(translation.operation().cast(step.step().operation()), step);
  }

  private List<@Nullable Serializer<Object>> outputs(Step step) {
    List<@Nullable Serializer<Object>> outputs = new ArrayList<>();
    outputs.add(reads(step, null) == 0 ? null : Serializers.of(erase(step.type())));
    step.sideOutputs().forEach(tag -> outputs.add(Serializers.of(erase(tag.getTypeInfo()))));
    return outputs;
  }

  private static int parallelism(Step step) {
    boolean capped =
        step.parallelism() == Step.JOB_PARALLELISM && step.maxParallelism() != Integer.MAX_VALUE;
    return capped ? Node.jobParallelismUpTo(step.maxParallelism()) : step.parallelism();
  }

  private boolean mayChain(Step earlier, Step later) {
    return pipeline.chaining()
        && earlier.chaining() != Step.Chaining.NEITHER
        && later.chaining() == Step.Chaining.BOTH;
  }

  private long reads(Step step, @Nullable OutputTag<?> side) {
    return readersOf(step).stream().filter(feed -> Objects.equals(feed.side(), side)).count();
  }

  private List<Feed> readersOf(Step step) {
    List<Feed> feeds = readers.get(step);
    if (feeds == null) {
      throw new RefusedException(
          "'"
              + step.name()
              + "' belongs to another environment, or to an earlier execute(). Build it again.");
    }
    return feeds;
  }

  @SuppressWarnings("unchecked")
  private static Supplier<ObjectKeys> keys(
      String name, KeySelector<?, ?> selector, Serializer<Object> serializer) {
    Supplier<KeySelector<@Nullable Object, @Nullable Object>> copies =
        UserCode.copies(name, (KeySelector<@Nullable Object, @Nullable Object>) selector);
    return () -> new ObjectKeys(name, copies, serializer);
  }

  @SuppressWarnings("unchecked")
  private static TypeInformation<Object> erase(TypeInformation<?> type) {
    return (TypeInformation<Object>) type;
  }
}
