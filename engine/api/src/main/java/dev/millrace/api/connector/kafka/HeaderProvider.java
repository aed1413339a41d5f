package dev.millrace.api.connector.kafka;

import java.io.Serializable;
import org.apache.kafka.common.header.Headers;

/** Gives each record its headers. */
@FunctionalInterface
public interface HeaderProvider<T> extends Serializable {
  Headers getHeaders(T input);
}
