package dev.millrace.api.typeinfo;

/** What {@link TypeInformation#createSerializer} takes in Flink. There is nothing to choose. */
public interface SerializerConfig {}
