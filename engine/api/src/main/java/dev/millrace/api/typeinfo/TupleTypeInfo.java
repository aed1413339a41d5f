package dev.millrace.api.typeinfo;

import dev.millrace.api.tuple.Tuple;
import java.util.List;

/** What {@link Types#TUPLE(TypeInformation...)} gives, by its older name. */
public final class TupleTypeInfo<T extends Tuple> extends TypeInformation<T> {
  public TupleTypeInfo(TypeInformation<?>... types) {
    super(Types.<T>TUPLE(types).getTypeClass(), List.of(types), List.of(), null);
  }
}
