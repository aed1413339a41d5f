package dev.millrace.api.table.functions;

/** Computes one value from the arguments, in one or more public methods named {@code eval}. */
public abstract class ScalarFunction extends UserDefinedFunction {}
