package dev.millrace.benchmarks.pause;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.benchmarks.workers.Processes;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Flink as it pauses least: one warm process with RocksDB and incremental checkpoints, rescaled in
 * place by the adaptive scheduler with its waits switched off.
 */
final class FlinkEngine implements Engine {
  private static final String OPTIONS =
      """
      rest.bind-port: %d
      parallelism.default: %d
      taskmanager.numberOfTaskSlots: 3
      taskmanager.memory.managed.size: 1g
      state.backend.type: rocksdb
      execution.checkpointing.incremental: true
      jobmanager.scheduler: adaptive
      jobmanager.adaptive-scheduler.executing.cooldown-after-rescaling: 0s
      jobmanager.adaptive-scheduler.executing.resource-stabilization-timeout: 0s
      """;

  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = Processes.freePort();
  private final Path work;
  private final List<String> command = new ArrayList<>();
  private final Consumer<String> output;
  private @Nullable Process process;

  FlinkEngine(Path jars, Path work, List<String> jobArguments, Consumer<String> output) {
    this.work = work;
    this.output = output;
    command.addAll(List.of("java", "-Xms4g", "-Xmx4g", "-XX:+UseParallelGC"));
    command.add("--add-opens=java.base/java.util=ALL-UNNAMED");
    command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
    command.addAll(List.of("-cp", work.resolve("flink") + ":" + jars + "/*", "OnFlink"));
    command.addAll(jobArguments);
  }

  @Override
  public void scaleTo(int parallelism) throws IOException, InterruptedException {
    if (process == null) {
      Path folder = Files.createTempDirectory(work, "flink");
      Files.writeString(
          folder.resolve("config.yaml"),
          Files.readString(work.resolve("config.yaml")) + OPTIONS.formatted(port, parallelism));
      ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
      process = Processes.start(builder, work.resolve("log"), output);
      return;
    }
    String job = "/jobs/" + send(request("/jobs")).at("/jobs/0/id").asText();
    Map<String, Object> requirements = new HashMap<>();
    for (JsonNode vertex : send(request(job)).get("vertices")) {
      int wanted = vertex.get("parallelism").asInt() == 1 ? 1 : parallelism;
      requirements.put(
          vertex.get("id").asText(),
          Map.of("parallelism", Map.of("lowerBound", wanted, "upperBound", wanted)));
    }
    send(
        request(job + "/resource-requirements")
            .PUT(HttpRequest.BodyPublishers.ofByteArray(Json.write(requirements))));
  }

  @Override
  public void close() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<byte[]> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new IOException("Flink answered " + new String(response.body(), UTF_8));
    }
    return Json.read(response.body(), JsonNode.class);
  }
}
