package dev.millrace.runtime.connector;

/**
 * A part of a source's input that one subtask reads in order, such as a file or a partition.
 *
 * @param id unique within its source
 * @param position all that the source needs to go on reading from here, in its own encoding
 */
public record Split(String id, byte[] position) {}
