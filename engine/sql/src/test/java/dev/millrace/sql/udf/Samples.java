package dev.millrace.sql.udf;

import dev.millrace.api.table.annotation.DataTypeHint;
import dev.millrace.api.table.annotation.FunctionHint;
import dev.millrace.api.table.annotation.InputGroup;
import dev.millrace.api.table.dataview.ListView;
import dev.millrace.api.table.dataview.MapView;
import dev.millrace.api.table.functions.AggregateFunction;
import dev.millrace.api.table.functions.FunctionContext;
import dev.millrace.api.table.functions.ScalarFunction;
import dev.millrace.api.table.functions.TableFunction;
import dev.millrace.api.tuple.Tuple2;
import dev.millrace.api.types.Row;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Functions as users write them. */
final class Samples {
  private Samples() {}

  public static class Describe extends ScalarFunction {
    public String eval(Integer value) {
      return "int " + value;
    }

    public String eval(Long value) {
      return "long " + value;
    }

    public String eval(String first, int... rest) {
      return first + Arrays.toString(rest);
    }

    public String eval(LocalDateTime time) {
      return "hour " + time.getHour();
    }

    public String eval() {
      return "nothing";
    }
  }

  public static class ClassOf extends ScalarFunction {
    public String eval(@DataTypeHint(inputGroup = InputGroup.ANY) Object value) {
      return value.getClass().getSimpleName();
    }
  }

  public static class Half extends ScalarFunction {
    public @DataTypeHint("DECIMAL(6, 2)") BigDecimal eval(
        @DataTypeHint("DECIMAL(6, 1)") BigDecimal value) {
      return value.multiply(new BigDecimal("0.5"));
    }
  }

  @FunctionHint(input = @DataTypeHint("INT"), output = @DataTypeHint("INT"))
  @FunctionHint(input = @DataTypeHint("STRING"), output = @DataTypeHint("STRING"))
  public static class Same extends ScalarFunction {
    public Object eval(Object... values) {
      return values[0];
    }
  }

  public record Item(String name, List<Integer> sizes) {}

  public static class Pack extends ScalarFunction {
    public Item eval(String name, Integer size) {
      return new Item(name, List.of(size, size));
    }

    public int eval(Item item) {
      return item.sizes().size();
    }
  }

  public static class Inverse extends ScalarFunction {
    public int eval(int value) {
      return 12 / (value - 1);
    }
  }

  public static class Ticket extends ScalarFunction {
    static final AtomicInteger OPEN = new AtomicInteger();
    private int next;

    @Override
    public void open(FunctionContext context) {
      OPEN.incrementAndGet();
      next = Integer.parseInt(context.getJobParameter("first", "0"));
    }

    public int eval() {
      return next++;
    }

    @Override
    public void close() {
      OPEN.decrementAndGet();
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }
  }

  @FunctionHint(output = @DataTypeHint("ROW<word STRING, size INT>"))
  public static class Words extends TableFunction<Row> {
    public void eval(String text) {
      if (text != null) {
        Arrays.stream(text.split(" ", -1)).forEach(word -> collect(Row.of(word, word.length())));
      }
    }
  }

  public static class UpTo extends TableFunction<Integer> {
    public void eval(Integer last) {
      IntStream.rangeClosed(1, last).forEach(this::collect);
    }
  }

  public static class Total extends AggregateFunction<Double, Tuple2<Double, Integer>> {
    @Override
    public Tuple2<Double, Integer> createAccumulator() {
      return Tuple2.of(0.0, 0);
    }

    public void accumulate(Tuple2<Double, Integer> sum, Double value) {
      sum.f0 += value;
    }

    @Override
    public Double getValue(Tuple2<Double, Integer> sum) {
      return sum.f0;
    }
  }

  public static class Seen {
    public MapView<String, Integer> sizes = new MapView<>();
    public ListView<String> order = new ListView<>();
  }

  public static class Diary extends AggregateFunction<String, Seen> {
    @Override
    public Seen createAccumulator() {
      return new Seen();
    }

    public void accumulate(Seen seen, String text, Integer size) throws Exception {
      seen.sizes.put(String.valueOf(text), size);
      seen.order.add(text);
    }

    @Override
    public String getValue(Seen seen) {
      return seen.order.getList() + " " + seen.sizes.getMap().get("w");
    }
  }

  public static class FullTotal extends Total {
    public void retract(Tuple2<Double, Integer> sum, Double value) {
      sum.f0 -= value;
    }

    public void merge(Tuple2<Double, Integer> sum, Iterable<Tuple2<Double, Integer>> others) {
      others.forEach(other -> sum.f0 += other.f0);
    }
  }
}
