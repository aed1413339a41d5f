package dev.millrace.api.typeinfo;

import java.io.Serializable;

/** Stands for a type where Flink's API asks for a serializer. The engine makes the real ones. */
public class TypeSerializer<T> implements Serializable {
  private final TypeInformation<T> type;

  public TypeSerializer(TypeInformation<T> type) {
    this.type = type;
  }

  public TypeInformation<T> type() {
    return type;
  }
}
