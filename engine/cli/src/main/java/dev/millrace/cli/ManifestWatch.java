package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import org.jspecify.annotations.Nullable;

/** Notices saved edits of a manifest by its content, however the editor writes the file. */
final class ManifestWatch {
  private final JobFile file;
  private final Terminal terminal;
  private String handled;
  private String seen;

  ManifestWatch(JobFile file, String text, Terminal terminal) {
    this.file = file;
    this.terminal = terminal;
    this.handled = text;
    this.seen = text;
  }

  /** The edited job, once for each edit. Throws {@link RefusedException} if it is invalid. */
  @Nullable PlannedJob poll() {
    String before = seen;
    try {
      seen = JobFile.readText(file.path());
    } catch (RefusedException beingReplaced) {
      return null;
    }
    // Text that is the same at two looks in a row is not half written.
    if (seen.equals(handled) || !seen.equals(before)) {
      return null;
    }
    handled = seen;
    return PlannedJob.of(file.parse(seen, terminal), terminal, terminal.out());
  }
}
