package dev.millrace.api.util;

import java.util.Iterator;

/** An iterator that holds resources until it is closed. */
public interface CloseableIterator<T> extends Iterator<T>, AutoCloseable {}
