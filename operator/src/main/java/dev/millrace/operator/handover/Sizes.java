package dev.millrace.operator.handover;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How many pods each revision needs, and the actions that get there. */
final class Sizes {
  private final Situation situation;
  private final Report report;
  private final Map<String, Integer> needed = new LinkedHashMap<>();

  Sizes(Situation situation, Report report) {
    this.situation = situation;
    this.report = report;
  }

  void need(String revision, int pods) {
    needed.merge(revision, pods, Math::max);
  }

  /** Leaves a revision as it is, if it exists. */
  void hold(@Nullable String revision) {
    Group group = situation.group(revision);
    if (group != null) {
      need(group.revision(), group.replicas());
    }
  }

  /**
   * Keeps the StatefulSet that ran the job last, without pods. It is known to work, so it can do
   * chores for a job at rest whatever has become of the spec.
   */
  void keepLastRevision() {
    Group last = situation.group(situation.before.revision());
    if (last != null && last.location().equals(situation.home)) {
      need(last.revision(), 0);
    }
  }

  /** Brings the groups to the needed sizes. */
  void provide(boolean mayShrink) {
    needed.forEach(
        (revision, pods) -> {
          Group group = situation.group(revision);
          int wanted = mayShrink ? pods : Math.max(pods, situation.replicas(revision));
          boolean mayNeedRepair =
              group == null
                  || group.workers().stream().filter(worker -> worker.status() != null).count()
                      < wanted;
          if ((group != null && wanted != group.replicas())
              || (mayNeedRepair && situation.goal.canCreate(revision))) {
            report.add(new Action.Scale(revision, wanted));
          }
        });
    for (Group group : situation.observed.groups()) {
      if (mayShrink && !needed.containsKey(group.revision())) {
        report.add(new Action.Remove(group.revision()));
      }
    }
  }

  boolean hasSurplus() {
    return situation.observed.groups().stream()
        .anyMatch(group -> group.replicas() > needed.getOrDefault(group.revision(), -1));
  }
}
