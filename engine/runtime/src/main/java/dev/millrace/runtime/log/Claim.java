package dev.millrace.runtime.log;

/**
 * A coordinator's hold on the job.
 *
 * @param number the log entry that made it; files are named by it
 * @param address where workers reach the coordinator, as {@code host:port}
 */
public record Claim(long number, String address) {}
