package dev.millrace.connectors.s3;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Passes connections on to a server on loopback, and breaks them when told to. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger toBreak = new AtomicInteger();
  private final int port;
  private volatile Pattern request = Pattern.compile("");
  private volatile int replyBytes;

  Relay(String endpoint) throws IOException {
    this.port = URI.create(endpoint).getPort();
    threads.execute(this::accept);
  }

  String endpoint() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Cuts the replies to the next requests that begin so, once the server has acted on them. */
  void cut(int count, String requestStart, int afterBytes) {
    request = Pattern.compile(requestStart);
    replyBytes = afterBytes;
    toBreak.set(count);
  }

  int cutsLeft() {
    return Math.max(0, toBreak.get());
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        AtomicBoolean doomed = new AtomicBoolean();
        threads.execute(() -> pass(client, server, doomed, true));
        threads.execute(() -> pass(server, client, doomed, false));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void pass(Socket from, Socket to, AtomicBoolean doomed, boolean requests) {
    try (InputStream in = from.getInputStream();
        OutputStream out = to.getOutputStream()) {
      byte[] buffer = new byte[1 << 16];
      long passed = 0;
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        String start = new String(buffer, 0, Math.min(count, 300), StandardCharsets.ISO_8859_1);
        if (requests && request.matcher(start).lookingAt() && toBreak.getAndDecrement() > 0) {
          doomed.set(true);
        } else if (!requests && doomed.get() && (passed += count) > replyBytes) {
          return;
        }
        out.write(buffer, 0, count);
      }
    } catch (IOException closed) {
      // The other direction has ended.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
