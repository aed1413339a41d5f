package dev.millrace.api.datastream;

import dev.millrace.api.functions.CoGroupFunction;
import dev.millrace.api.functions.FlatJoinFunction;
import dev.millrace.api.functions.Function;
import dev.millrace.api.functions.JoinFunction;
import dev.millrace.api.functions.KeySelector;
import dev.millrace.api.functions.MapFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.functions.RichFunction;
import dev.millrace.api.functions.windowing.RichWindowFunction;
import dev.millrace.api.plan.Step;
import dev.millrace.api.tuple.Tuple2;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.windows.Window;
import java.util.ArrayList;
import java.util.List;

/** Windows over two streams, as windows over one whose records have one side null. */
final class PairedWindows {
  private PairedWindows() {}

  static <A, B, K> KeyedStream<Tuple2<A, B>, K> union(
      ConnectedStreams<A, B> both, KeyedStream<A, K> first, KeySelector<B, K> ofSecond) {
    TypeInformation<Tuple2<A, B>> type =
        Types.TUPLE(first.getType(), both.getSecondInput().getType());
    return tagged(both.getFirstInput(), 0, type)
        .union(tagged(both.getSecondInput(), 1, type))
        .keyBy(new EitherKey<>(first.getKeySelector(), ofSecond), first.getKeyType());
  }

  /** Tags in the subtasks that the records are in, so that they keep their order. */
  private static <T, A, B> DataStream<Tuple2<A, B>> tagged(
      DataStream<T> side, int position, TypeInformation<Tuple2<A, B>> type) {
    SingleOutputStreamOperator<Tuple2<A, B>> tagged = side.map(new Tag<>(position), type);
    int subtasks = side.feeds().get(0).step().parallelism();
    return subtasks == Step.JOB_PARALLELISM ? tagged : tagged.setParallelism(subtasks);
  }

  private record Tag<T, A, B>(int position) implements MapFunction<T, Tuple2<A, B>> {
    @Override
    public Tuple2<A, B> map(T value) {
      Tuple2<A, B> tagged = new Tuple2<>();
      tagged.setField(value, position);
      return tagged;
    }
  }

  private record EitherKey<A, B, K>(KeySelector<A, K> first, KeySelector<B, K> second)
      implements KeySelector<Tuple2<A, B>, K> {
    @Override
    public K getKey(Tuple2<A, B> tagged) throws Exception {
      return tagged.f0 != null ? first.getKey(tagged.f0) : second.getKey(tagged.f1);
    }
  }

  /** Calls a join, flat join or co-group function on a window's two sides. */
  @SuppressWarnings("unchecked")
  static final class Evaluation
      extends RichWindowFunction<Tuple2<Object, Object>, Object, Object, Window> {
    private final Function function;

    Evaluation(Function function) {
      this.function = function;
    }

    @Override
    public void open(OpenContext context) throws Exception {
      if (function instanceof RichFunction rich) {
        rich.setRuntimeContext(getRuntimeContext());
        rich.open(context);
      }
    }

    @Override
    public void close() throws Exception {
      if (function instanceof RichFunction rich) {
        rich.close();
      }
    }

    @Override
    public void apply(
        Object key, Window window, Iterable<Tuple2<Object, Object>> records, Collector<Object> out)
        throws Exception {
      List<Object> firsts = new ArrayList<>();
      List<Object> seconds = new ArrayList<>();
      for (Tuple2<Object, Object> record : records) {
        (record.f0 != null ? firsts : seconds).add(record.f0 != null ? record.f0 : record.f1);
      }
      if (function instanceof CoGroupFunction<?, ?, ?>) {
        ((CoGroupFunction<Object, Object, Object>) function).coGroup(firsts, seconds, out);
        return;
      }
      for (Object first : firsts) {
        for (Object second : seconds) {
          if (function instanceof JoinFunction<?, ?, ?>) {
            out.collect(((JoinFunction<Object, Object, Object>) function).join(first, second));
          } else {
            ((FlatJoinFunction<Object, Object, Object>) function).join(first, second, out);
          }
        }
      }
    }
  }
}
