package dev.millrace.runtime.log;

import dev.millrace.runtime.control.Assignment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A job's last few assignments, oldest first. It is only shown: no decision depends on it. */
public record Timeline(List<Handover> handovers) {
  public static final Timeline EMPTY = new Timeline(List.of());

  private static final int KEPT = 12;

  /**
   * The move to one assignment. Times are in epoch milliseconds.
   *
   * @param pausedAt when the assignment before stopped; null unless it stopped at a savepoint
   * @param resumedAt when records flowed again; null until a checkpoint has confirmed that
   * @param claims how often a coordinator has started under it
   */
  public record Handover(
      String reason,
      String revision,
      int parallelism,
      @Nullable Long pausedAt,
      @Nullable Long resumedAt,
      int claims) {}

  Timeline assigned(Assignment next, @Nullable Long pausedAt) {
    List<Handover> all = new ArrayList<>(handovers);
    all.add(new Handover(next.reason(), next.revision(), next.parallelism(), pausedAt, null, 0));
    return new Timeline(List.copyOf(all.subList(Math.max(0, all.size() - KEPT), all.size())));
  }

  Timeline claimed() {
    return withLast(
        last ->
            new Handover(
                last.reason,
                last.revision,
                last.parallelism,
                last.pausedAt,
                last.resumedAt,
                last.claims + 1));
  }

  Timeline confirmed(long resumedAt) {
    return withLast(
        last ->
            new Handover(
                last.reason,
                last.revision,
                last.parallelism,
                last.pausedAt,
                resumedAt,
                last.claims));
  }

  private Timeline withLast(UnaryOperator<Handover> change) {
    List<Handover> all = new ArrayList<>(handovers);
    all.add(change.apply(all.remove(all.size() - 1)));
    return new Timeline(List.copyOf(all));
  }
}
