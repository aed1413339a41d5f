package dev.millrace.connectors.file;

import org.jspecify.annotations.Nullable;

/**
 * Where and how a sink writes its files.
 *
 * @param commit null if partitions get no success file
 */
record Destination(
    Stores stores, String root, PartNames names, Rolling rolling, @Nullable CommitTrigger commit) {}
