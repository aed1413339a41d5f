package dev.millrace.runtime.row;

/** A column of a table, or a field of a ROW. */
public record Field(String name, DataType type) {}
