package dev.millrace.runtime.network;

import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.util.Json;
import io.netty.channel.ChannelFuture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A worker's stay in the {@link Lobby}. It holds connections to the others there, so that no
 * handshake falls into the handover's pause. Whatever fails here only makes the pause longer.
 */
public final class Meeting implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 2000;

  private final Transport transport;
  private final Greeting own;
  private final Runnable onNudge;
  private final List<CompletableFuture<?>> handshakes = new ArrayList<>();
  private final CountDownLatch settled = new CountDownLatch(1);
  private @Nullable Connection lobby;
  private boolean closed;
  private volatile boolean inLobby;

  private Meeting(Transport transport, Greeting own, Runnable onNudge) {
    this.onNudge = onNudge;
    this.transport = transport;
    this.own = own;
  }

  /**
   * Returns once it is connected with all who were there before, or has waited long enough.
   *
   * @param onNudge hears that the log has a new entry, or that the coordinator has gone
   */
  public static Meeting attend(
      Transport transport, String lobby, int worker, String fingerprint, Runnable onNudge) {
    Meeting meeting =
        new Meeting(
            transport,
            new Greeting(Greeting.Purpose.MEETING, 0, worker, fingerprint, transport.address()),
            onNudge);
    meeting.enter(lobby);
    return meeting;
  }

  /** Whether the running coordinator tells this worker of new log entries. */
  public boolean isNudged() {
    return inLobby;
  }

  /** Tells the running coordinator that this worker has its part of a snapshot. */
  public synchronized void fetched(long snapshot) {
    if (lobby != null && inLobby) {
      ByteWriter frame = new ByteWriter();
      frame.writeVarLong(snapshot);
      lobby.send(frame.toArray());
    }
  }

  @Override
  public synchronized void close() {
    inLobby = false;
    closed = true;
    if (lobby != null) {
      lobby.close();
    }
    transport.release(this);
  }

  private void enter(String address) {
    ChannelFuture dialled =
        transport.dial(
            address,
            new Connection.Handler() {
              @Override
              public void onFrame(byte[] frame) {
                if (Arrays.equals(frame, Lobby.NUDGE)) {
                  onNudge.run();
                  return;
                }
                try {
                  meet(Json.read(frame, Greeting.class));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              }

              @Override
              public void onClose() {
                inLobby = false;
                onNudge.run();
                settled.countDown();
              }
            });
    Connection connection = new Connection(dialled.channel());
    synchronized (this) {
      lobby = connection;
    }
    dialled.addListener(
        outcome -> {
          if (outcome.isSuccess()) {
            connection.send(Json.write(own));
          } else {
            settled.countDown();
          }
        });
    try {
      settled.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // No handshake's future fails.
  private synchronized void meet(Greeting other) {
    if (other.equals(own)) {
      inLobby = !closed;
      CompletableFuture.allOf(handshakes.toArray(CompletableFuture<?>[]::new))
          .thenRun(settled::countDown);
    } else if (!closed && other.fingerprint().equals(own.fingerprint())) {
      handshakes.add(transport.reserve(other.address(), this));
      // The next coordinator takes one connection for data, and one for commands.
      if (other.worker() == 0) {
        handshakes.add(transport.reserve(other.address(), this));
      }
    }
  }
}
