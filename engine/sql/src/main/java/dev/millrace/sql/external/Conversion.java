package dev.millrace.sql.external;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Both directions between a boxed column value and a user's object. Neither is given null. */
record Conversion(
    Function<Object, @Nullable Object> toJava, Function<Object, @Nullable Object> toSql) {
  static <S, J> Conversion of(
      Class<S> boxed,
      Class<J> external,
      Function<S, J> toJava,
      Function<J, @Nullable Object> toSql) {
    return new Conversion(
        value -> toJava.apply(boxed.cast(value)), value -> toSql.apply(external.cast(value)));
  }

  /** For a class that stands for the one that this conversion gives. */
  <M, J> Conversion then(
      Class<M> middle, Class<J> external, Function<M, J> forth, Function<J, M> back) {
    return new Conversion(
        value -> forth.apply(middle.cast(toJava.apply(value))),
        value -> toSql.apply(back.apply(external.cast(value))));
  }
}
