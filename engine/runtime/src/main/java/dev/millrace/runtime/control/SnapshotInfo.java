package dev.millrace.runtime.control;

/**
 * A checkpoint or savepoint that the job log names.
 *
 * @param id grows with each snapshot of the job
 * @param path the manifest, relative to the job's storage
 * @param time when it completed, in epoch milliseconds
 */
public record SnapshotInfo(long id, boolean savepoint, String path, long time) {}
