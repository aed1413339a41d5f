package dev.millrace.api.connector.kafka;

import java.io.Serializable;
import java.util.function.Function;

/** Chooses the topic of each record. */
@FunctionalInterface
public interface TopicSelector<T> extends Function<T, String>, Serializable {}
