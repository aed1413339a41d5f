package dev.millrace.sql.function.body;

/**
 * Working memory that one call in an expression keeps from row to row, on one thread. A function
 * asks for it by declaring such parameters last; the class needs a public empty constructor.
 */
public interface Scratch {}
