package dev.millrace.runtime.checkpoint;

/** Output that a sink has staged, in that sink's own encoding. */
public record Piece(String sink, int subtask, byte[] content) {}
