package dev.millrace.api.connector.sink;

/** Tells nothing, as a committer belongs to no subtask. */
public interface CommitterInitContext {}
