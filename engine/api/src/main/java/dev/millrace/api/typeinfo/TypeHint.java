package dev.millrace.api.typeinfo;

/** Captures a generic type: {@code new TypeHint<Tuple2<String, Long>>() {}}. */
@SuppressWarnings("unused") // The type argument is read by reflection.
public abstract class TypeHint<T> {
  public TypeHint() {}

  public TypeInformation<T> getTypeInfo() {
    return TypeExtractor.ofArgument(this, TypeHint.class, 0);
  }
}
