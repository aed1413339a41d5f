package dev.millrace.api.typeinfo;

/** Lets a window assigner written for Flink compile. The engine makes all serializers itself. */
@SuppressWarnings("unused") // The type parameter is Flink's.
public abstract class TypeSerializer<T> {
  protected TypeSerializer() {}
}
