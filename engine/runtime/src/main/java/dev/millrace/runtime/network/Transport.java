package dev.millrace.runtime.network;

import dev.millrace.runtime.util.Json;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's data port, and its connections to other workers. Both ends must hold the job's {@link
 * Credential}. Empty frames are heartbeats, so a frozen or unreachable peer is noticed.
 */
public final class Transport implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
  private static final int HEARTBEAT_SECONDS = 2;
  private static final int SILENCE_SECONDS = 20;
  private static final int CONNECT_MILLIS = 3000;

  /** Frames that were gathered are written in one call and read in one, to wake the peer once. */
  private static final int BURST_BYTES = 1 << 18;

  private static final int READS_PER_TURN = 16;

  private final Credential credential;
  private final EventLoopGroup loops;
  private final String address;
  private final Spares spares = new Spares();
  private final Lobby lobby = new Lobby();

  /** The acceptor throws to turn a caller away. Port 0 picks a free one. */
  public Transport(
      String host,
      int port,
      Credential credential,
      BiFunction<Greeting, Connection, Connection.Handler> acceptor)
      throws IOException {
    this.credential = credential;
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    this.loops =
        new MultiThreadIoEventLoopGroup(
            threads, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childHandler(
                pipeline(
                    (greeting, connection) ->
                        greeting.purpose() == Greeting.Purpose.MEETING
                            ? lobby.enter(greeting, connection)
                            : acceptor.apply(greeting, connection),
                    null))
            .bind(host, port);
    Channel listener = await(bound, "listen on " + host + ":" + port);
    this.address = host + ":" + ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Where others reach this worker, as {@code host:port}. */
  public String address() {
    return address;
  }

  public Lobby lobby() {
    return lobby;
  }

  /** Blocks until connected. Being turned away shows as a close. */
  public Connection connect(String peer, Greeting greeting, Connection.Handler handler)
      throws IOException {
    Connection connection = spares.take(peer, handler);
    if (connection == null) {
      connection = new Connection(await(dial(peer, handler), "connect to " + peer));
    }
    connection.send(Json.write(greeting));
    return connection;
  }

  /** Opens a connection for a later {@link #connect}, and completes when that is done or failed. */
  @SuppressWarnings("FutureReturnValueIgnored") // Adding a listener returns the same future.
  CompletableFuture<?> reserve(String peer, Object holder) {
    Spares.Spare spare = spares.add(peer, holder);
    CompletableFuture<?> over = new CompletableFuture<>();
    ChannelFuture dialled = dial(peer, spare);
    Channel channel = dialled.channel();
    channel.closeFuture().addListener(closed -> over.complete(null));
    dialled.addListener(
        connected -> {
          if (connected.isSuccess()) {
            channel
                .pipeline()
                .get(SslHandler.class)
                .handshakeFuture()
                .addListener(
                    shaken -> {
                      if (shaken.isSuccess()) {
                        spare.offer(new Connection(channel));
                        over.complete(null);
                      }
                    });
          }
        });
    return over;
  }

  int reserved() {
    return spares.ready();
  }

  /** Closes the connections that were reserved for this holder and not used. */
  void release(Object holder) {
    spares.release(holder);
  }

  ChannelFuture dial(String peer, Connection.Handler handler) {
    int colon = peer.lastIndexOf(':');
    return new Bootstrap()
        .group(loops)
        .channel(NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .handler(pipeline((ignored, connection) -> handler, handler))
        .connect(peer.substring(0, colon), Integer.parseInt(peer.substring(colon + 1)));
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private static Channel await(ChannelFuture future, String action) throws IOException {
    if (!future.awaitUninterruptibly().isSuccess()) {
      throw new IOException("cannot " + action + ": " + future.cause().getMessage());
    }
    return future.channel();
  }

  private ChannelInitializer<Channel> pipeline(
      BiFunction<Greeting, Connection, Connection.Handler> acceptor,
      Connection.@Nullable Handler known) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        Endpoint endpoint = new Endpoint(new Connection(channel), acceptor, known);
        channel
            .config()
            .setWriteBufferWaterMark(new WriteBufferWaterMark(BURST_BYTES, 2 * BURST_BYTES))
            .setRecvByteBufAllocator(
                new AdaptiveRecvByteBufAllocator(64, 2048, BURST_BYTES)
                    .maxMessagesPerRead(READS_PER_TURN));
        channel
            .pipeline()
            .addLast(
                credential.handler(known != null),
                new IdleStateHandler(SILENCE_SECONDS, HEARTBEAT_SECONDS, 0),
                new LengthFieldPrepender(Integer.BYTES),
                new LengthFieldBasedFrameDecoder(
                    Connection.MAX_FRAME_BYTES + Integer.BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
                endpoint);
      }
    };
  }

  private static final class Endpoint extends SimpleChannelInboundHandler<ByteBuf> {
    private final Connection connection;
    private final BiFunction<Greeting, Connection, Connection.Handler> acceptor;
    private Connection.@Nullable Handler handler;
    private boolean broken;

    Endpoint(
        Connection connection,
        BiFunction<Greeting, Connection, Connection.Handler> acceptor,
        Connection.@Nullable Handler handler) {
      this.connection = connection;
      this.acceptor = acceptor;
      this.handler = handler;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf buffer) throws IOException {
      byte[] frame = ByteBufUtil.getBytes(buffer);
      if (broken || frame.length == 0) {
        return;
      }
      if (handler != null) {
        handler.onFrame(frame);
      } else {
        handler = acceptor.apply(Json.read(frame, Greeting.class), connection);
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof IdleStateEvent idle) {
        if (idle.state() == IdleState.READER_IDLE) {
          exceptionCaught(context, new IOException("silent for " + SILENCE_SECONDS + " s"));
        } else {
          connection.send(new byte[0]);
        }
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      if (!broken && context.channel().isActive()) {
        LOG.warn(
            "Closing the connection with {}: {}",
            context.channel().remoteAddress(),
            Credential.describe(cause));
      }
      // Frames that are already buffered must not be taken for the ones that were lost.
      broken = true;
      connection.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (handler != null) {
        handler.onClose();
      }
    }
  }
}
