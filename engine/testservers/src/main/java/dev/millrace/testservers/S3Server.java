package dev.millrace.testservers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * SeaweedFS as an S3 server, with the empty bucket {@link #BUCKET}. Only its S3 port listens on the
 * given address; its other parts stay on loopback.
 */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "millrace";
  public static final String ACCESS_KEY = "millrace-test-access";
  public static final String SECRET_KEY = "millrace-test-secret";

  private static final String LOOPBACK = "127.0.0.1";
  private static final List<String> PARTS = List.of("master", "volume", "filer", "s3");
  private static final long START_MINUTES = 3;

  private final Path program;
  private final String address;
  private final Path folder;
  private final List<Integer> ports;
  private final Thread cleanUp = new Thread(this::remove);
  private volatile @Nullable Process process;

  private S3Server(Path program, String address) throws IOException {
    this.program = program;
    this.address = address;
    this.folder = Files.createTempDirectory("millrace-s3");
    this.ports = freePorts(2 * PARTS.size());
    Files.writeString(
        folder.resolve("identities.json"),
        """
        {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
          "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
        """
            .formatted(ACCESS_KEY, SECRET_KEY));
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  /** Starts a server on loopback. Skips the calling test if SeaweedFS is not installed. */
  public static S3Server start() {
    return start(LOOPBACK);
  }

  public static S3Server start(String address) {
    System.setProperty("aws.disableEc2Metadata", "true");
    Path program =
        find()
            .orElseThrow(
                () ->
                    new TestAbortedException(
                        "Skipped: SeaweedFS is not installed. Run .ci/install-servers."));
    try {
      S3Server server = new S3Server(program, address);
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String endpoint() {
    return "http://" + address + ":" + port("s3");
  }

  /** The URI of a path in the bucket. */
  public String uri(String path) {
    return "s3://" + BUCKET + "/" + path;
  }

  /** The job options that lead to this server. */
  public Map<String, String> options() {
    return Map.of(
        "s3.endpoint", endpoint(), "s3.access-key", ACCESS_KEY, "s3.secret-key", SECRET_KEY);
  }

  /** The same as variables, for a child process or a pod. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL",
        endpoint(),
        "AWS_ACCESS_KEY_ID",
        ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY",
        SECRET_KEY,
        "AWS_REGION",
        "us-east-1",
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** Kills the server, and keeps its data. */
  public void stop() {
    Process running = process;
    if (running != null) {
      running.destroyForcibly().onExit().join();
      process = null;
    }
  }

  /** Starts the server again at the same endpoint, and waits until it stores data. */
  public void restart() throws IOException {
    stop();
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "-logtostderr",
                "server",
                "-dir=" + folder,
                "-ip=" + LOOPBACK,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=100",
                "-volume.minFreeSpace=0",
                "-filer",
                "-filer.localSocket=" + folder.resolve("filer.socket"),
                "-s3",
                "-s3.ip.bind=" + address,
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + folder.resolve("s3.socket"),
                "-s3.config=" + folder.resolve("identities.json")));
    for (String part : PARTS) {
      command.add("-" + part + ".port=" + port(part));
      command.add("-" + part + ".port.grpc=" + innerPort(part));
    }
    Path log = folder.resolve("server.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    // Further volumes would wait for servers that never come.
    builder.environment().put("WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
    Process started = builder.start();
    process = started;
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(START_MINUTES);
    while (!isReady()) {
      if (!started.isAlive() || System.nanoTime() > deadline) {
        stop();
        throw new IOException("SeaweedFS did not start:\n" + Files.readString(log));
      }
      try {
        Thread.sleep(100);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    remove();
  }

  /** A bucket is a folder of the filer, which needs no signed request. */
  private boolean isReady() {
    String master = "http://" + LOOPBACK + ":" + port("master");
    String bucket = "http://" + LOOPBACK + ":" + port("filer") + "/buckets/" + BUCKET + "/";
    return status("GET", endpoint() + "/status") == 200
        && (status("GET", bucket) == 200 || status("POST", bucket) == 201)
        && status("GET", master + "/dir/assign?collection=" + BUCKET) == 200;
  }

  private static int status(String method, String uri) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(uri).toURL().openConnection(Proxy.NO_PROXY);
      try {
        connection.setRequestMethod(method);
        connection.setReadTimeout(20_000);
        return connection.getResponseCode();
      } finally {
        connection.disconnect();
      }
    } catch (IOException notYet) {
      return 0;
    }
  }

  private int port(String part) {
    return ports.get(PARTS.indexOf(part));
  }

  private int innerPort(String part) {
    return ports.get(PARTS.size() + PARTS.indexOf(part));
  }

  private void remove() {
    stop();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
      for (String part : PARTS) {
        // SeaweedFS has no option for where these go.
        Files.deleteIfExists(
            Path.of("/tmp", "seaweedfs-" + part + "-grpc-" + innerPort(part) + ".sock"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Path> find() {
    String servers =
        System.getenv()
            .getOrDefault(
                "MILLRACE_SERVERS", System.getProperty("user.home") + "/.cache/millrace/servers");
    String path = System.getenv().getOrDefault("PATH", "");
    return Stream.concat(Stream.of(servers + "/bin"), Stream.of(path.split(File.pathSeparator)))
        .map(folder -> Path.of(folder, "weed"))
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
  }
}
