package dev.millrace.connectors.file;

import dev.millrace.api.RefusedException;
import dev.millrace.api.plan.ReadFiles;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.stream.io.SourceNodes;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import dev.millrace.runtime.table.TableDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Java API's file source, which reads each path as a table of raw lines. */
public final class ReadFilesTranslation implements Translation<ReadFiles> {
  @Override
  public Class<ReadFiles> operation() {
    return ReadFiles.class;
  }

  @Override
  public Node translate(ReadFiles read, StepContext step) {
    List<Path> roots = new ArrayList<>();
    for (String path : read.paths()) {
      Path root = FileTable.path(new Options(Map.of("path", path)));
      if (read.discoveryInterval() == null && Files.notExists(root)) {
        throw new RefusedException(root + " does not exist. Create it, or correct the path.");
      }
      if (roots.stream().anyMatch(other -> other.startsWith(root) || root.startsWith(other))) {
        throw new RefusedException(root + " overlaps another of its paths. Leave one out.");
      }
      roots.add(root);
    }
    LineSource source =
        new LineSource(
            roots.stream().map(root -> lines(root, read, step)).toList(),
            step.plan().userClasses());
    // Under other paths, copies of the same files would silently be read a second time.
    return SourceNodes.of(
        step,
        source,
        read.watermarks(),
        "the lines in " + roots.stream().map(Path::toAbsolutePath).toList());
  }

  private static Source lines(Path root, ReadFiles read, StepContext step) {
    Map<String, String> options =
        new HashMap<>(
            Map.of("path", root.toString(), "format", "raw", "raw.charset", read.charset()));
    if (read.discoveryInterval() != null) {
      options.put("source.monitor-interval", read.discoveryInterval().toMillis() + " ms");
    }
    TableDefinition table =
        new TableDefinition(
            step.name(),
            List.of(new Field("line", DataType.STRING)),
            List.of(),
            List.of(),
            options,
            ZoneOffset.UTC);
    return new FileSystemConnector().source(table).create(new int[] {0}, List.of());
  }
}
