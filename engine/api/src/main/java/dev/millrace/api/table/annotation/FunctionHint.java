package dev.millrace.api.table.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives a function's SQL types, for one method or, on the class, for all of them. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(FunctionHints.class)
public @interface FunctionHint {
  /** The arguments' types. By default they are those of the method's parameters. */
  DataTypeHint[] input() default @DataTypeHint;

  /** Whether the last of the {@link #input} types may repeat. */
  boolean isVarArgs() default false;

  /** The type of an aggregate's accumulator, where that is a {@code Row}. */
  DataTypeHint accumulator() default @DataTypeHint;

  DataTypeHint output() default @DataTypeHint;
}
