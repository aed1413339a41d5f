package dev.millrace.operator.handover;

import dev.millrace.runtime.control.WorkerStatus.State;
import java.util.Map;
import java.util.TreeMap;

/** How many pods each revision needs, and the actions that get there. */
final class Sizes {
  private final Situation situation;
  private final Goal goal;
  private final Report report;
  private final Map<String, Integer> needed = new TreeMap<>();

  Sizes(Situation situation, Report report) {
    this.situation = situation;
    this.goal = situation.goal;
    this.report = report;
  }

  void need(String revision, int pods) {
    needed.merge(revision, pods, Math::max);
  }

  /** One pod is enough to go on saying that a program is refused. */
  void needGoal() {
    Worker first = situation.worker(goal.revision(), 0);
    need(goal.revision(), first != null && first.is(State.REFUSED) ? 1 : goal.pods());
  }

  /** Brings the groups to the needed sizes. */
  void provide(boolean mayShrink) {
    for (Group group : situation.observed.groups()) {
      if (mayShrink && !needed.containsKey(group.revision())) {
        report.add(new Action.Remove(group.revision()));
      }
    }
    needed.forEach(
        (revision, pods) -> {
          Group group = situation.group(revision);
          int replicas = group == null ? 0 : group.replicas();
          int wanted = mayShrink ? pods : Math.max(pods, replicas);
          boolean isGoal = revision.equals(goal.revision());
          boolean mayNeedRepair =
              group == null
                  || group.workers().stream().filter(worker -> worker.status() != null).count()
                      < wanted;
          if ((group != null && wanted != replicas) || (isGoal && mayNeedRepair)) {
            report.add(new Action.Scale(revision, wanted));
          }
        });
  }

  boolean hasSurplus() {
    return situation.observed.groups().stream()
        .anyMatch(group -> group.replicas() > needed.getOrDefault(group.revision(), -1));
  }
}
