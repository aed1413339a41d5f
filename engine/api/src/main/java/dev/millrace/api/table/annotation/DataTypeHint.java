package dev.millrace.api.table.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the SQL type of a parameter, a method's result or a field where its class says too little.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER})
public @interface DataTypeHint {
  /** The type as written in SQL, such as {@code DECIMAL(10, 2)}. */
  String value() default "";

  /** The class that holds the values, if not the declared one. */
  Class<?> bridgedTo() default void.class;

  InputGroup inputGroup() default InputGroup.UNKNOWN;
}
