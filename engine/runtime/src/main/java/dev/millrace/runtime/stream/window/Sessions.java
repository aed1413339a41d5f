package dev.millrace.runtime.stream.window;

import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.windowing.windows.TimeWindow;
import dev.millrace.runtime.stream.state.KeyedStates;
import dev.millrace.runtime.stream.state.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The open sessions of the current key. Each keeps its contents under the window it began as. */
final class Sessions {
  /** A session, and the window that names its contents. */
  record Session(long start, long end, long homeStart, long homeEnd) {
    TimeWindow window() {
      return new TimeWindow(start, end);
    }

    TimeWindow home() {
      return new TimeWindow(homeStart, homeEnd);
    }
  }

  private final ValueState<List<Session>> open;
  private final Scope scope;
  private List<Session> read = new ArrayList<>();
  private long visitOfRead = Scope.NO_VISIT;

  Sessions(KeyedStates states, Scope scope) {
    this.scope = scope;
    open =
        states.getInternal(
            new ValueStateDescriptor<>("$sessions", Types.LIST(TypeInformation.of(Session.class))));
  }

  /** The sessions that a window overlaps or touches. */
  List<Session> meeting(TimeWindow window) throws IOException {
    List<Session> met = new ArrayList<>(2);
    for (Session session : all()) {
      if (session.window().intersects(window)) {
        met.add(session);
      }
    }
    return met;
  }

  /** Where an open session's contents are; null if there is no such session. */
  @Nullable TimeWindow home(TimeWindow window) throws IOException {
    for (Session session : all()) {
      if (session.window().equals(window)) {
        return session.home();
      }
    }
    return null;
  }

  /** The open session of which a window is a part, if any. */
  @Nullable TimeWindow covering(TimeWindow window) throws IOException {
    for (Session session : all()) {
      if (session.start <= window.getStart() && session.end >= window.getEnd()) {
        return session.window();
      }
    }
    return null;
  }

  /** Puts one session in place of those that it covers. */
  void put(TimeWindow window, TimeWindow home) throws IOException {
    List<Session> sessions = all();
    for (int i = sessions.size() - 1; i >= 0; i--) {
      if (sessions.get(i).window().intersects(window)) {
        sessions.remove(i);
      }
    }
    sessions.add(new Session(window.getStart(), window.getEnd(), home.getStart(), home.getEnd()));
    open.update(sessions);
  }

  void remove(TimeWindow window) throws IOException {
    List<Session> sessions = all();
    sessions.removeIf(session -> session.window().equals(window));
    open.update(sessions.isEmpty() ? null : sessions);
  }

  private List<Session> all() throws IOException {
    if (visitOfRead != scope.visit()) {
      read = Objects.requireNonNullElseGet(open.value(), ArrayList::new);
      visitOfRead = scope.visit();
    }
    return read;
  }
}
