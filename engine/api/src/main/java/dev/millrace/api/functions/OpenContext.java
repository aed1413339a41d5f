package dev.millrace.api.functions;

/** Given to {@link RichFunction#open}; like Flink's, it holds nothing. */
public interface OpenContext {}
