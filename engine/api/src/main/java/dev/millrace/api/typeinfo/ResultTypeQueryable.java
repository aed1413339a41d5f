package dev.millrace.api.typeinfo;

/** A function or source that states the type it produces, where its class does not tell. */
public interface ResultTypeQueryable<T> {
  TypeInformation<T> getProducedType();
}
