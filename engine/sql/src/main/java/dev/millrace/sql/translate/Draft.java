package dev.millrace.sql.translate;

import dev.millrace.runtime.graph.Edge;
import dev.millrace.runtime.graph.JobGraph;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.graph.Stream;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.RowBatchCodec;
import dev.millrace.runtime.row.RowKeys;
import dev.millrace.runtime.state.StateSpec;
import dev.millrace.sql.plan.Digests;
import dev.millrace.sql.plan.Input;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The nodes of a job while it is planned: some will go unread, and no state has its id yet. */
final class Draft {
  private static final int LONGEST_NAME = 240;

  /** Makes a node once its inputs have their final numbers. */
  @FunctionalInterface
  interface Maker {
    Node make(String name, List<Edge> inputs, @Nullable StateSpec state);
  }

  private record Entry(String name, List<Input> inputs, @Nullable StateClaim state, Maker maker) {}

  private record Output(int node, int index) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<Integer, Output> outputs = new HashMap<>();
  private final BitSet sinks = new BitSet();

  /** Returns the node's number. */
  int add(String name, List<Input> inputs, @Nullable StateClaim state, Maker maker) {
    String oneLine = Digests.abbreviate(name, LONGEST_NAME).replaceAll("\\p{Cntrl}", " ");
    entries.add(new Entry(oneLine, inputs, state, maker));
    return entries.size() - 1;
  }

  /** Returns a number that stands, as an input, for a further output of a node. */
  int addOutput(int node, int index) {
    entries.add(entries.get(node));
    outputs.put(entries.size() - 1, new Output(node, index));
    return entries.size() - 1;
  }

  int addSink(String name, Input input, Maker maker) {
    int node = add(name, List.of(input), null, maker);
    sinks.set(node);
    return node;
  }

  /** The name of the nearest node at or before this one that turns inserts into updates. */
  String firstUpdating(int node) {
    Entry entry = entries.get(node);
    return entry.inputs.stream()
        .filter(input -> input.stream().updating())
        .findFirst()
        .map(input -> firstUpdating(input.stream().node()))
        .orElse(entry.name);
  }

  /** The given nodes, and all that they read. */
  BitSet withInputs(BitSet nodes) {
    BitSet reached = (BitSet) nodes.clone();
    for (int node = reached.length() - 1; node >= 0; node = reached.previousSetBit(node - 1)) {
      entries.get(node).inputs.forEach(input -> reached.set(output(input).node));
    }
    return reached;
  }

  JobGraph finish() {
    BitSet live = withInputs(sinks);
    SortedMap<Integer, StateClaim> claims = new TreeMap<>();
    for (int node : live.stream().toArray()) {
      StateClaim claim = entries.get(node).state;
      if (claim != null) {
        claims.put(node, claim);
      }
    }
    Map<Integer, StateSpec> states = StateSpecs.of(claims, new StateIds(claims, this));
    JobGraph.Builder graph = new JobGraph.Builder();
    int[] numbers = new int[entries.size()];
    for (int node : live.stream().toArray()) {
      Entry entry = entries.get(node);
      List<Edge> edges = entry.inputs.stream().map(input -> edge(input, numbers)).toList();
      numbers[node] = graph.add(entry.maker.make(entry.name, edges, states.get(node)));
    }
    return graph.build();
  }

  private Output output(Input input) {
    int node = input.stream().node();
    return outputs.getOrDefault(node, new Output(node, 0));
  }

  private Edge edge(Input input, int[] numbers) {
    List<DataType> types = input.stream().types();
    Output from = output(input);
    Stream stream = new Stream(numbers[from.node], from.index, new RowBatchCodec(types));
    if (input.keys() == null) {
      return stream.forward();
    }
    int[] keys = input.keys().stream().mapToInt(Integer::intValue).toArray();
    return stream.keyedBy(() -> new RowKeys(types, keys));
  }
}
