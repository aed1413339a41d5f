package dev.millrace.runtime.network;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.util.Json;
import java.util.HashMap;
import java.util.Map;

/**
 * Where the workers that prepare for a handover hear of each other and of new log entries, and say
 * what they have fetched. The running coordinator keeps it, since its address is the only one that
 * they all know.
 */
public final class Lobby {
  /** A frame that no greeting can be taken for. */
  static final byte[] NUDGE = {0};

  private final Map<Connection, Greeting> present = new HashMap<>();
  private final Map<Connection, Long> fetched = new HashMap<>();

  Lobby() {}

  /** Has them all look at the log. */
  public synchronized void nudge() {
    present.keySet().forEach(worker -> worker.send(NUDGE));
  }

  /**
   * Whether at least so many workers are here, and each has fetched this snapshot or a later one.
   */
  public synchronized boolean haveFetched(long snapshot, int workers) {
    return present.values().stream().map(Greeting::worker).distinct().count() >= workers
        && present.keySet().stream().allMatch(it -> fetched.getOrDefault(it, -1L) >= snapshot);
  }

  /** Sends each of them the newcomer's greeting, and the newcomer theirs and lastly its own. */
  synchronized Connection.Handler enter(Greeting newcomer, Connection connection) {
    present.forEach(
        (other, greeting) -> {
          other.send(Json.write(newcomer));
          connection.send(Json.write(greeting));
        });
    connection.send(Json.write(newcomer));
    present.put(connection, newcomer);
    return new Connection.Handler() {
      @Override
      public void onFrame(byte[] frame) {
        noteFetched(connection, ByteReader.of(frame).readVarLong());
      }

      @Override
      public void onClose() {
        leave(connection);
      }
    };
  }

  private synchronized void noteFetched(Connection connection, long snapshot) {
    fetched.put(connection, snapshot);
  }

  private synchronized void leave(Connection connection) {
    present.remove(connection);
    fetched.remove(connection);
  }
}
