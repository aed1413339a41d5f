package dev.millrace.api.state;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.TypeSerializer;

/** Declares a {@link ValueState}. */
public class ValueStateDescriptor<T> extends StateDescriptor<ValueState<T>, T> {
  public ValueStateDescriptor(String name, TypeInformation<T> type) {
    super(name, type);
  }

  public ValueStateDescriptor(String name, Class<T> type) {
    this(name, TypeInformation.of(type));
  }

  public ValueStateDescriptor(String name, TypeSerializer<T> values) {
    this(name, values.type());
  }
}
