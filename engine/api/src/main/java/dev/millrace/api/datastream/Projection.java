package dev.millrace.api.datastream;

import dev.millrace.api.RefusedException;
import dev.millrace.api.functions.MapFunction;
import dev.millrace.api.tuple.Tuple;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import java.util.Arrays;

/** Makes a tuple of some of another's fields. */
record Projection<T, R extends Tuple>(int[] positions) implements MapFunction<T, R> {
  TypeInformation<R> type(TypeInformation<T> input) {
    int arity = Tuple.class.isAssignableFrom(input.getTypeClass()) ? input.arguments().size() : 0;
    if (Arrays.stream(positions).anyMatch(position -> position < 0 || position >= arity)) {
      throw new RefusedException(
          input + " is no tuple with the fields " + Arrays.toString(positions) + ". Use map().");
    }
    return Types.TUPLE(
        Arrays.stream(positions)
            .mapToObj(input.arguments()::get)
            .toArray(TypeInformation<?>[]::new));
  }

  @Override
  @SuppressWarnings("unchecked")
  public R map(T value) {
    Tuple result = Tuple.newInstance(positions.length);
    for (int i = 0; i < positions.length; i++) {
      result.setField(((Tuple) value).<Object>getField(positions[i]), i);
    }
    return (R) result;
  }
}
