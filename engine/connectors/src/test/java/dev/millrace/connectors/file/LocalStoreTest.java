package dev.millrace.connectors.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends StoreScenarios {
  @TempDir Path folder;

  @Override
  String root() {
    return folder.toString();
  }

  @Override
  Map<String, String> settings() {
    return Map.of();
  }

  @Override
  List<String> everything() throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(Files::isRegularFile)
          .map(path -> folder.relativize(path).toString())
          .sorted()
          .toList();
    }
  }
}
