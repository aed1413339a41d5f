package dev.millrace.sql.function.declare;

import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Terms;

/** Says which Java computes a function. It throws ValueException for a call that cannot work. */
@FunctionalInterface
public interface Implementation {
  Term apply(Call call);

  /** Passes the arguments, as they are, to the static method of that name. */
  static Implementation body(Class<?> owner, String name) {
    return call -> Terms.call(owner, name, call.terms(0).toArray());
  }
}
