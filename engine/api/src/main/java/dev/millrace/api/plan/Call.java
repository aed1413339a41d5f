package dev.millrace.api.plan;

import dev.millrace.api.state.MapStateDescriptor;
import java.util.List;

/** Calls a function for each record. */
public record Call(Kind kind, Object function, List<MapStateDescriptor<?, ?>> broadcastStates)
    implements Operation {
  public Call(Kind kind, Object function) {
    this(kind, function, List.of());
  }

  /** The interface through which the function is called. */
  public enum Kind {
    MAP("Map"),
    FLAT_MAP("Flat Map"),
    FILTER("Filter"),
    PROCESS("Process"),
    KEYED_PROCESS("KeyedProcess"),
    CO_MAP("Co-Map"),
    CO_FLAT_MAP("Co-Flat Map"),
    CO_PROCESS("Co-Process"),
    KEYED_CO_PROCESS("Co-Keyed-Process"),
    BROADCAST_PROCESS("Co-Process-Broadcast"),
    KEYED_BROADCAST_PROCESS("Co-Process-Broadcast-Keyed");

    private final String title;

    Kind(String title) {
      this.title = title;
    }
  }

  @Override
  public String name() {
    return kind.title;
  }
}
