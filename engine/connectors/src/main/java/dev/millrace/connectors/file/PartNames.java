package dev.millrace.connectors.file;

import dev.millrace.runtime.connector.SinkContext;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of output files. No two writers share one, and each writer's sort as written. */
final class PartNames {
  private static final String STAGED_SUFFIX = ".inprogress";
  private static final Pattern STAGED =
      Pattern.compile("\\.part-(\\w+)-(\\d{1,18})-\\d+-\\d+-\\d+" + Pattern.quote(STAGED_SUFFIX));

  private PartNames() {}

  static String published(SinkContext context, long counter) {
    return String.format(
        Locale.ROOT,
        "part-%s-%08d-%d-%d-%08d",
        context.lineage(),
        context.claim(),
        context.sinkNumber(),
        context.subtask(),
        counter);
  }

  /** Where a file lies until it is published. */
  static Path staged(Path published) {
    return published.resolveSibling("." + published.getFileName() + STAGED_SUFFIX);
  }

  static boolean isStagedBefore(String name, String lineage, long claim) {
    Matcher matcher = STAGED.matcher(name);
    return matcher.matches()
        && matcher.group(1).equals(lineage)
        && Long.parseLong(matcher.group(2)) < claim;
  }
}
