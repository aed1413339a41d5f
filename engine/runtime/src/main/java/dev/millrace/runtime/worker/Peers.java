package dev.millrace.runtime.worker;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.BatchCodec;
import dev.millrace.runtime.exchange.ChannelId;
import dev.millrace.runtime.exchange.Credit;
import dev.millrace.runtime.exchange.Inbox;
import dev.millrace.runtime.exchange.Outlet;
import dev.millrace.runtime.exchange.Signal;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.network.Connection;
import dev.millrace.runtime.network.Greeting;
import dev.millrace.runtime.network.Transport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the channels between this worker and the others under one claim. All channels to a worker
 * share a connection; each has its own credit, so a slow task does not hold up the rest.
 *
 * <p>A frame is a channel's id, then a batch, a signal or, on the way back, a refund.
 */
final class Peers {
  private static final int BATCH = -1;
  private static final Signal.Kind[] SIGNALS = Signal.Kind.values();

  private record Deployment(
      Topology topology, List<String> addresses, Map<ChannelId, Inbox.Channel> channels) {}

  private final Transport transport;
  private final Greeting greeting;
  private final IntConsumer onLoss;
  private final Map<ChannelId, Credit> credits = new ConcurrentHashMap<>();
  private final Map<Integer, Connection> outgoing = new ConcurrentHashMap<>();
  private final Set<Integer> receivers = ConcurrentHashMap.newKeySet();
  private final List<Connection> all = new ArrayList<>();
  private volatile @Nullable Deployment deployment;
  private volatile boolean closed;

  Peers(Transport transport, Greeting greeting, IntConsumer onLoss) {
    this.transport = transport;
    this.greeting = greeting;
    this.onLoss = onLoss;
  }

  long claim() {
    return greeting.claim();
  }

  void deploy(Topology topology, List<String> addresses, Map<ChannelId, Inbox.Channel> channels) {
    deployment = new Deployment(topology, addresses, channels);
  }

  /** An outlet that can be used after {@link #connect}. */
  Outlet outlet(ChannelId id) {
    int worker = deployed().topology.worker(id.receiver());
    BatchCodec codec = codec(id);
    Credit credit = Credit.remote(deployed().topology.workers() - 1);
    credits.put(id, credit);
    receivers.add(worker);
    ByteWriter frame = new ByteWriter();
    return new Outlet() {
      @Override
      public void send(Batch batch) {
        credit.send(
            batch,
            slice -> {
              codec.write(slice, begin(frame, id, BATCH));
              return frame.toArray();
            },
            connection()::sendSoon);
      }

      @Override
      public void send(Signal signal) {
        begin(frame, id, signal.kind().ordinal()).writeLong(signal.value());
        if (signal.kind() == Signal.Kind.WATERMARK) {
          connection().sendSoon(frame.toArray());
        } else {
          connection().send(frame.toArray());
        }
      }

      @Override
      public boolean isRemote() {
        return true;
      }

      private Connection connection() {
        return Objects.requireNonNull(outgoing.get(worker));
      }
    };
  }

  void connect() throws IOException {
    for (int worker : receivers) {
      Connection connection =
          transport.connect(
              deployed().addresses.get(worker),
              greeting,
              new Link(worker) {
                @Override
                void onFrame(ChannelId id, int unused, ByteReader rest) {
                  Objects.requireNonNull(credits.get(id)).refund();
                }
              });
      outgoing.put(worker, connection);
      register(connection);
    }
  }

  Connection.Handler accept(int worker, Connection connection) {
    register(connection);
    return new Link(worker) {
      @Override
      void onFrame(ChannelId id, int kind, ByteReader rest) {
        Inbox.Channel channel = Objects.requireNonNull(deployed().channels.get(id));
        if (kind == BATCH) {
          channel.refundTo(() -> connection.sendSoon(begin(new ByteWriter(), id, 0).toArray()));
          channel.put(new Inbox.Encoded(codec(id), rest));
        } else {
          channel.put(new Signal(SIGNALS[kind], rest.readLong()));
        }
      }
    };
  }

  synchronized void close() {
    closed = true;
    all.forEach(Connection::close);
  }

  private synchronized void register(Connection connection) {
    all.add(connection);
    if (closed) {
      connection.close();
    }
  }

  private Deployment deployed() {
    return Objects.requireNonNull(deployment);
  }

  private BatchCodec codec(ChannelId id) {
    return deployed().topology.node(id.node()).inputs().get(id.input()).from().codec();
  }

  private static ByteWriter begin(ByteWriter frame, ChannelId id, int head) {
    frame.reset().writeVarLong(id.node());
    frame.writeVarLong(id.input());
    frame.writeVarLong(id.sender());
    frame.writeVarLong(id.receiver());
    frame.writeVarLong(head);
    return frame;
  }

  private abstract class Link implements Connection.Handler {
    private final int worker;

    Link(int worker) {
      this.worker = worker;
    }

    abstract void onFrame(ChannelId id, int head, ByteReader rest);

    @Override
    public void onFrame(byte[] frame) {
      ByteReader in = ByteReader.of(frame);
      ChannelId id =
          new ChannelId(in.readVarInt(), in.readVarInt(), in.readVarInt(), in.readVarInt());
      onFrame(id, in.readVarInt(), in);
    }

    @Override
    public void onClose() {
      if (!closed) {
        onLoss.accept(worker);
      }
    }
  }
}
