import dev.millrace.api.table.functions.AggregateFunction;
import dev.millrace.api.table.functions.ScalarFunction;
import dev.millrace.api.table.functions.TableFunction;
import java.util.Locale;

/** The functions that {@code compare-queries} builds against both engines. */
public final class QueryFunctions {
  private QueryFunctions() {}

  public static final class Initials extends ScalarFunction {
    public String eval(String word) {
      return word.substring(0, Math.min(2, word.length())).toUpperCase(Locale.ROOT);
    }
  }

  public static final class Words extends TableFunction<String> {
    public void eval(String text) {
      for (String word : text == null ? new String[0] : text.split(" ")) {
        collect(word);
      }
    }
  }

  public static final class Range {
    public int lowest = Integer.MAX_VALUE;
    public int highest = Integer.MIN_VALUE;
  }

  public static final class Spread extends AggregateFunction<Integer, Range> {
    @Override
    public Range createAccumulator() {
      return new Range();
    }

    public void accumulate(Range range, Integer value) {
      range.lowest = Math.min(range.lowest, value);
      range.highest = Math.max(range.highest, value);
    }

    public void merge(Range range, Iterable<Range> others) {
      for (Range other : others) {
        range.lowest = Math.min(range.lowest, other.lowest);
        range.highest = Math.max(range.highest, other.highest);
      }
    }

    @Override
    public Integer getValue(Range range) {
      return range.highest - range.lowest;
    }
  }
}
