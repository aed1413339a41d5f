package dev.millrace.api.state;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.TypeSerializer;

/** Declares a {@link ListState}, by the type of its elements. */
public class ListStateDescriptor<T> extends StateDescriptor<ListState<T>, T> {
  public ListStateDescriptor(String name, TypeInformation<T> type) {
    super(name, type);
  }

  public ListStateDescriptor(String name, Class<T> type) {
    this(name, TypeInformation.of(type));
  }

  public ListStateDescriptor(String name, TypeSerializer<T> values) {
    this(name, values.type());
  }
}
