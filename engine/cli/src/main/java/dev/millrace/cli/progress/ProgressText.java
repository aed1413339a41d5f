package dev.millrace.cli.progress;

import dev.millrace.runtime.metrics.JobFigures;
import dev.millrace.runtime.metrics.NodeFigures;
import dev.millrace.runtime.metrics.SubtaskFigures;
import dev.millrace.runtime.metrics.SubtaskFigures.Backlog;
import java.text.NumberFormat;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;

/** Words for a job's figures. The rate is that since the figures before. */
final class ProgressText {
  private static final int BAR = 20;
  private static final int SHORTEST_BAR = 8;
  private static final DateTimeFormatter EVENT_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);

  private final NumberFormat compact =
      NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
  private long lastTime;
  private long lastRead;

  ProgressText() {
    compact.setMaximumFractionDigits(1);
  }

  String plain(JobFigures figures) {
    OptionalDouble share = share(figures);
    return (share.isPresent() ? percent(share.getAsDouble()) + ", " : "")
        + String.join(", ", parts(figures));
  }

  /** Leaves out what does not fit, the count of records first. */
  String withBar(JobFigures figures, int columns) {
    OptionalDouble share = share(figures);
    List<String> parts = parts(figures);
    int room = columns - (share.isPresent() ? SHORTEST_BAR + " 100%  ".length() : 0);
    if (String.join("  ", parts).length() > room) {
      parts.remove(0);
    }
    String text = String.join("  ", parts);
    if (share.isPresent()) {
      int width = Math.max(SHORTEST_BAR, Math.min(BAR, SHORTEST_BAR + room - text.length()));
      int done = (int) (width * share.getAsDouble());
      text =
          "█".repeat(done)
              + "░".repeat(width - done)
              + " "
              + percent(share.getAsDouble())
              + "  "
              + text;
    }
    return text.substring(0, Math.min(text.length(), columns));
  }

  private List<String> parts(JobFigures figures) {
    long read = sources(figures).stream().mapToLong(SubtaskFigures::recordsIn).sum();
    long millis = Math.max(1, figures.time() - Math.max(lastTime, figures.runningSince()));
    List<String> parts = new ArrayList<>();
    parts.add(compact.format(read) + " records");
    parts.add(compact.format(1000.0 * (read - lastRead) / millis) + "/s");
    lastRead = read;
    lastTime = figures.time();
    figures.nodes().stream()
        .filter(node -> node.role() != NodeFigures.Role.SOURCE)
        .filter(node -> isLast(figures, node))
        .flatMap(node -> node.subtasks().stream())
        .flatMap(subtask -> subtask.inputs().stream())
        .map(SubtaskFigures.InputWatermark::watermark)
        .filter(Objects::nonNull)
        .filter(watermark -> watermark != Long.MAX_VALUE)
        .min(Long::compare)
        .ifPresent(
            lowest -> parts.add("watermark " + EVENT_TIME.format(Instant.ofEpochMilli(lowest))));
    figures.snapshots().recent().stream()
        .findFirst()
        .map(newest -> Math.max(0, figures.time() - newest.snapshot().time()) / 1000)
        .ifPresent(seconds -> parts.add("checkpoint " + seconds + " s ago"));
    return parts;
  }

  /** How much of this run's input is read, if all of it ends and its size can be told. */
  private static OptionalDouble share(JobFigures figures) {
    if (figures.nodes().stream()
        .anyMatch(node -> node.role() == NodeFigures.Role.SOURCE && !node.bounded())) {
      return OptionalDouble.empty();
    }
    double read = 0;
    double remaining = 0;
    for (SubtaskFigures subtask : sources(figures)) {
      Backlog backlog = subtask.backlog();
      if (Objects.equals(subtask.watermark(), Long.MAX_VALUE)) {
        read += (double) subtask.recordsIn();
      } else if (backlog == null || backlog.remaining() == null) {
        return OptionalDouble.empty();
      } else {
        read += (double) subtask.recordsIn();
        remaining +=
            (double) Math.max(0, backlog.remaining() + backlog.read() - subtask.recordsIn());
      }
    }
    return OptionalDouble.of(remaining == 0 ? 1 : read / (read + remaining));
  }

  private static boolean isLast(JobFigures figures, NodeFigures node) {
    return figures.nodes().stream()
        .flatMap(other -> other.inputs().stream())
        .noneMatch(input -> input.node() == node.index());
  }

  private static List<SubtaskFigures> sources(JobFigures figures) {
    return figures.nodes().stream()
        .filter(node -> node.role() == NodeFigures.Role.SOURCE)
        .flatMap(node -> node.subtasks().stream())
        .toList();
  }

  private static String percent(double share) {
    return (int) (100 * share) + "%";
  }
}
