package dev.millrace.operator.simulation;

import dev.millrace.operator.handover.Action;
import dev.millrace.operator.handover.Decision;
import dev.millrace.operator.handover.Goal;
import dev.millrace.operator.handover.Group;
import dev.millrace.operator.handover.Handover;
import dev.millrace.operator.handover.Location;
import dev.millrace.operator.handover.Observation;
import dev.millrace.operator.handover.Observation.Obstacle;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.simulation.FakeKubernetes.StatefulSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The reconciler around the real handover function. It may be killed before any write. */
final class FakeOperator {
  /** Those of the last pass. */
  final List<Action> actions = new ArrayList<>();

  private final Simulation world;
  private final List<Runnable> lateRequests = new ArrayList<>();
  private long downUntil;
  private boolean inPass;
  private boolean killed;
  private Goal goal;

  FakeOperator(Simulation world) {
    this.world = world;
  }

  void stop(int forSeconds) {
    downUntil = world.now() + 1000L * forSeconds;
  }

  boolean hasRequestsUnderWay() {
    return !lateRequests.isEmpty();
  }

  void step() {
    if (!lateRequests.isEmpty() && world.random.nextInt(10) == 0) {
      lateRequests.remove(world.random.nextInt(lateRequests.size())).run();
    }
    if (world.exists() && !inPass && world.now() >= downUntil) {
      inPass = true;
      reconcile();
      inPass = false;
    }
  }

  private void reconcile() {
    // Its cache of the spec may be behind, too.
    if (goal == null || killed || !goal.resource().equals(world.resource) || !world.fault(0.2)) {
      goal = world.goal();
    }
    killed = false;
    actions.clear();
    JobStatus before = world.status;
    Instant now = Instant.ofEpochMilli(world.now());
    List<Group> groups = world.kubernetes.observe(goal.resource());
    Decision decision =
        Handover.carryOut(
            new Observation(
                goal,
                before,
                groups,
                world.waitingSavepoints(),
                now,
                UnaryOperator.identity(),
                null),
            this::perform);
    world.referee.checkDecision(goal, groups, actions);
    for (Decision.Saving saving : decision.savepoints()) {
      if (saving.saved() != null && !dies()) {
        world.savepoints.replace(saving.name(), saving.saved().uri());
        world.count(saving.name().startsWith("scheduled") ? "scheduled" : "Saved");
      }
    }
    if (!dies()) {
      world.write(decision.status());
      if (actions.contains(new Action.LetGo())) {
        world.forgetJob();
      }
    }
  }

  private boolean dies() {
    if (!killed && world.fault(0.04)) {
      killed = true;
      stop(world.random.nextInt(8));
      JobStatus.Progress progress = world.status.progress();
      world.count("operator killed in " + (progress == null ? "" : progress.step()));
    }
    return killed;
  }

  private Obstacle perform(List<Action> next) {
    actions.addAll(next);
    Obstacle obstacle = null;
    for (Action action : next) {
      if (dies()) {
        return null;
      } else if (action instanceof Action.Scale scale) {
        Obstacle met = scale(scale.revision(), scale.replicas());
        obstacle = met == null ? obstacle : met;
      } else if (action instanceof Action.Remove remove) {
        world.kubernetes.sets.remove(remove.revision());
      } else if (action instanceof Action.Call call) {
        send(call);
      }
    }
    return obstacle;
  }

  private Obstacle scale(String revision, int replicas) {
    StatefulSet set = world.kubernetes.sets.get(revision);
    if (set == null && !goal.canCreate(revision)) {
      return null;
    }
    if (set == null && Program.of(revision) == Program.NOT_ALLOWED) {
      return new Obstacle(revision, Obstacle.Kind.NOT_ALLOWED, "The image is not allowed.");
    }
    Location location = set == null ? goal.location() : set.location();
    JobStatus.Home home = world.status.storage();
    if (set == null && (revision.equals(Goal.BARE) || revision.equals(goal.choresRevision()))) {
      location = home == null ? location : new Location(home.claimName(), home.uri());
      world.count(revision.equals(Goal.BARE) ? "bare pod" : "chores pod");
    }
    world.kubernetes.sets.put(revision, new StatefulSet(goal.resource(), location, replicas));
    return null;
  }

  /** A request may be lost, arrive late, or arrive twice. */
  private void send(Action.Call call) {
    FakeWorker process = world.kubernetes.pod(call.pod());
    if (process == null) {
      return;
    }
    world.referee.sending(goal, call);
    if (world.fault(0.15)) {
      lateRequests.add(
          () -> {
            if (world.kubernetes.processes().contains(process)) {
              process.receive(call);
            }
          });
    }
    if (!world.fault(0.15)) {
      process.receive(call);
    }
  }
}
