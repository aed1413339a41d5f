package dev.millrace.api.typeinfo;

import java.util.List;

/** What {@link Types#LIST} gives, by its older name. */
public final class ListTypeInfo<E> extends TypeInformation<List<E>> {
  public ListTypeInfo(Class<E> element) {
    this(TypeInformation.of(element));
  }

  public ListTypeInfo(TypeInformation<E> element) {
    super(Types.LIST(element).getTypeClass(), List.of(element), List.of(), null);
  }
}
