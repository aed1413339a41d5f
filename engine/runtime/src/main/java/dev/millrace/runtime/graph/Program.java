package dev.millrace.runtime.graph;

import java.util.List;
import java.util.Map;

/**
 * A user's program, planned and not yet running.
 *
 * @param graph has no nodes if the program only asked questions, such as {@code SHOW TABLES}
 * @param settings the job's options, with those from outside laid over the program's own
 * @param notices what the user should be told once, on standard error
 * @param answers what such questions printed, for standard output
 */
public record Program(
    JobGraph graph, Map<String, String> settings, List<String> notices, String answers) {}
