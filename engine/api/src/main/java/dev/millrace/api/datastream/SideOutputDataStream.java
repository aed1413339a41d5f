package dev.millrace.api.datastream;

import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.plan.Feed;
import java.util.List;

/** A side output of a step. */
public final class SideOutputDataStream<T> extends DataStream<T> {
  SideOutputDataStream(StreamExecutionEnvironment environment, Feed feed) {
    super(environment, List.of(feed));
  }
}
