package dev.millrace.runtime.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.runtime.network.HttpPort.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TlsTest {
  private static final String HOST = "127.0.0.1";
  private static final String PLANTED = "planted-text-4711";
  private static final String CLOSED = "closed";
  private static final Token TOKEN = new Token("the-token-of-this-job");
  private static final Token OTHER = new Token("the-token-of-another-job");
  private static final Greeting GREETING = new Greeting(Greeting.Purpose.DATA, 1, 1, PLANTED, "");

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final Credential own = new Credential(TOKEN, now::get);
  private final List<String> served = new CopyOnWriteArrayList<>();
  private final HttpCaller caller = new HttpCaller(Duration.ofMinutes(1));
  private HttpPort control;
  private Transport data;

  private static final class Frames implements Connection.Handler {
    private final BlockingQueue<String> arrived = new LinkedBlockingQueue<>();

    @Override
    public void onFrame(byte[] frame) {
      arrived.add(new String(frame, UTF_8));
    }

    @Override
    public void onClose() {
      arrived.add(CLOSED);
    }

    String next() throws InterruptedException {
      return arrived.poll(1, TimeUnit.MINUTES);
    }
  }

  @BeforeEach
  void listen() throws IOException {
    control = echo(0, own);
    data =
        new Transport(
            HOST,
            0,
            own,
            (greeting, connection) -> {
              served.add(greeting.fingerprint());
              return new Connection.Handler() {
                @Override
                public void onFrame(byte[] frame) {
                  connection.send(frame);
                }

                @Override
                public void onClose() {}
              };
            });
  }

  @AfterEach
  void stop() {
    caller.close();
    control.close();
    data.close();
  }

  @Test
  void aRelaySeesNeitherTextNorToken() throws Exception {
    try (Relay toControl = new Relay(control.port());
        Relay toData = new Relay(dataPort());
        Transport peer = peer(own)) {
      assertThat(call(own, toControl.port())).isEqualTo(PLANTED);
      Frames frames = new Frames();
      String large = PLANTED.repeat(20_000);
      peer.connect(HOST + ":" + toData.port(), GREETING, frames).send(large.getBytes(UTF_8));
      assertThat(frames.next()).isEqualTo(large);
      assertThat(toData.seen().length()).isGreaterThan(2 * large.length());
      assertThat(toControl.seen()).isNotEmpty();
      assertThat(toControl.seen() + toData.seen()).doesNotContain(PLANTED, "the-token", "/echo");
    }
  }

  @Test
  void plainTextIsRefused() throws Exception {
    for (int port : List.of(control.port(), dataPort())) {
      for (String text : List.of("GET /echo HTTP/1.1\r\n\r\n", "\0\0\0\25the-token-of-this-job")) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
          socket.getOutputStream().write(text.getBytes(UTF_8));
          assertThat(rest(socket)).doesNotContain("HTTP");
        }
      }
    }
    assertThat(served).isEmpty();
  }

  @Test
  void aCallerThatTrustsTheJobButShowsNoCertificateOrAnothersIsRefused() throws Exception {
    KeyManager[] others = {new OwnCertificate(new Authority(OTHER), now::get)};
    for (KeyManager[] keys : List.of(new KeyManager[0], others)) {
      SSLContext context = SSLContext.getInstance("TLSv1.3");
      context.init(keys, new TrustManager[] {new JobTrust(new Authority(TOKEN), now::get)}, null);
      for (int port : List.of(control.port(), dataPort())) {
        try (Socket socket = context.getSocketFactory().createSocket(HOST, port)) {
          socket.setSoTimeout(60_000);
          assertThatThrownBy(
                  () -> {
                    socket.getOutputStream().write("GET /echo HTTP/1.1\r\n\r\n".getBytes(UTF_8));
                    socket.getInputStream().read();
                  })
              .isInstanceOf(IOException.class)
              .isNotInstanceOf(SocketTimeoutException.class);
        }
      }
    }
    assertThat(served).isEmpty();
  }

  @Test
  void anotherJobNeitherConnectsNorGetsThisJobsKeptConnection() throws Exception {
    Credential other = new Credential(OTHER);
    try (Relay relay = new Relay(control.port());
        Transport peer = peer(other)) {
      call(own, relay.port());
      call(own, relay.port());
      assertThat(relay.connections).hasValue(1);
      served.clear();
      assertThatThrownBy(() -> call(other, relay.port())).matches(Credential::isMismatch);
      Frames frames = new Frames();
      peer.connect(data.address(), GREETING, frames);
      assertThat(frames.next()).isEqualTo(CLOSED);
      assertThat(served).isEmpty();
    }
  }

  @Test
  void aCallReachesTheProcessThatNowHasTheAddressOnlyIfItIsOfTheSameJob() throws Exception {
    int port = control.port();
    call(own, port);
    control.close();
    control = echo(port, new Credential(TOKEN));
    assertThat(call(own, port)).isEqualTo(PLANTED);
    control.close();
    control = echo(port, new Credential(OTHER));
    served.clear();
    assertThatThrownBy(() -> call(own, port)).matches(Credential::isMismatch);
    assertThat(served).isEmpty();
  }

  @Test
  void certificatesAreRenewedWhileConnectionsGoOn() throws Exception {
    try (Transport peer = peer(own)) {
      Frames frames = new Frames();
      Connection connection = peer.connect(data.address(), GREETING, frames);
      X509Certificate before = shown();
      assertThat(shown()).isEqualTo(before);
      for (int days : new int[] {1, 30, -90}) {
        connection.send("frame".getBytes(UTF_8));
        assertThat(frames.next()).isEqualTo("frame");
        now.set(now.get().plus(Duration.ofDays(days)));
        X509Certificate after = shown();
        assertThat(after.getPublicKey()).isNotEqualTo(before.getPublicKey());
        before = after;
      }
      connection.send("last".getBytes(UTF_8));
      assertThat(frames.next()).isEqualTo("last");
    }
  }

  @Test
  void clocksMayDifferByDaysButAnOldCertificateIsRefused() throws Exception {
    for (int days : new int[] {-6, 6}) {
      assertThat(call(skewed(days), control.port())).isEqualTo(PLANTED);
    }
    assertThatThrownBy(() -> call(skewed(8), control.port()))
        .hasMessageContaining("Set both machines' clocks")
        .matches(failure -> !Credential.isMismatch(failure));
  }

  @Test
  void workersThatHaveMetConnectWithoutAHandshake() throws Exception {
    AtomicInteger looks = new AtomicInteger();
    // Each handshake looks at the clock, to choose a certificate and to check one.
    Credential counting =
        new Credential(
            TOKEN,
            () -> {
              looks.incrementAndGet();
              return now.get();
            });
    try (Transport peer = peer(counting);
        Transport lobby = peer(own);
        Meeting first = Meeting.attend(data, lobby.address(), 0, "job", () -> {});
        Meeting second = Meeting.attend(peer, lobby.address(), 1, "job", () -> {})) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> peer.reserved() == 2 && data.reserved() == 1);
      await().atMost(Duration.ofMinutes(1)).until(() -> looks.get() >= 1 + 2 * 4);
      int before = looks.get();
      for (int i = 0; i < 2; i++) {
        Frames frames = new Frames();
        peer.connect(data.address(), GREETING, frames).send("frame".getBytes(UTF_8));
        assertThat(frames.next()).isEqualTo("frame");
      }
      assertThat(looks).hasValue(before);
    }
    assertThat(data.reserved()).isZero();
  }

  @Test
  void theLobbyNudgesWorkersAndHearsWhatEachHasFetched() throws Exception {
    AtomicInteger nudges = new AtomicInteger();
    try (Transport peer = peer(own);
        Transport running = peer(own)) {
      Lobby lobby = running.lobby();
      assertThat(lobby.haveFetched(0, 1)).isFalse();
      try (Meeting first = Meeting.attend(data, running.address(), 0, "job", () -> {})) {
        try (Meeting second =
            Meeting.attend(peer, running.address(), 1, "job", nudges::incrementAndGet)) {
          await().atMost(Duration.ofMinutes(1)).until(() -> first.isNudged() && second.isNudged());
          lobby.nudge();
          await().atMost(Duration.ofMinutes(1)).until(() -> nudges.get() == 1);
          first.fetched(7);
          second.fetched(6);
          await().atMost(Duration.ofMinutes(1)).until(() -> lobby.haveFetched(6, 2));
          assertThat(lobby.haveFetched(6, 3)).isFalse();
          assertThat(lobby.haveFetched(7, 1)).isFalse();
        }
        await().atMost(Duration.ofMinutes(1)).until(() -> lobby.haveFetched(7, 1));
      }
    }
  }

  @Test
  void oneCallerServesManyJobsAtOneAddress() throws Exception {
    try (SharedPort shared = new SharedPort(HOST, 0)) {
      for (String job : List.of("a", "b")) {
        shared.add(job, (path, body) -> job.getBytes(UTF_8));
      }
      for (String job : List.of("a", "b", "a")) {
        assertThat(call(new Credential(new Token(job)), shared.port())).isEqualTo(job);
      }
    }
  }

  private Credential skewed(int days) {
    return new Credential(TOKEN, InstantSource.offset(now::get, Duration.ofDays(days)));
  }

  private X509Certificate shown() throws IOException {
    SSLContext context = new Credential(TOKEN, now::get).context();
    try (SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(HOST, dataPort())) {
      return (X509Certificate) socket.getSession().getPeerCertificates()[0];
    }
  }

  private HttpPort echo(int port, Credential credential) throws IOException {
    return new HttpPort(
        HOST,
        port,
        credential,
        request -> {
          served.add(request.call());
          return new Reply(200, "text/plain", request.body());
        });
  }

  private String call(Credential credential, int port) throws Exception {
    return caller.call(credential, HOST, port, "/echo", PLANTED.getBytes(UTF_8)).get().text();
  }

  private int dataPort() {
    return Integer.parseInt(data.address().substring(HOST.length() + 1));
  }

  private static Transport peer(Credential credential) throws IOException {
    return new Transport(HOST, 0, credential, (greeting, connection) -> new Frames());
  }

  private static String rest(Socket socket) throws IOException {
    socket.setSoTimeout(60_000);
    return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
  }
}
