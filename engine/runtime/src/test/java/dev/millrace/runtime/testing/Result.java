package dev.millrace.runtime.testing;

import java.util.List;

/**
 * What an operator made of a script.
 *
 * @param rows the materialised main output in text order, each as {@code [a, 1]}
 * @param changes the main output as it was emitted, each as {@code +I[a, 1]}
 * @param watermark the lowest that the subtasks passed on
 * @param stateEntries what the state holds at the end, after expired entries were removed
 */
public record Result(
    List<String> rows,
    List<String> changes,
    long droppedLate,
    long watermark,
    long stateEntries,
    long stateBytes) {}
