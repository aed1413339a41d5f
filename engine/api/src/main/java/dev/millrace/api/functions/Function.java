package dev.millrace.api.functions;

import java.io.Serializable;

/** User code in a job. It is serializable so that each subtask can get a copy of its own. */
public interface Function extends Serializable {}
