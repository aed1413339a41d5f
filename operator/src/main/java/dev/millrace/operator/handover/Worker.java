package dev.millrace.operator.handover;

import dev.millrace.runtime.control.Chore;
import dev.millrace.runtime.control.JobView;
import dev.millrace.runtime.control.Preparation;
import dev.millrace.runtime.control.PrepareRequest;
import dev.millrace.runtime.control.WorkerStatus;
import dev.millrace.runtime.control.WorkerStatus.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pod.
 *
 * @param status its answer just now, if it gave one
 * @param problem what it or Kubernetes says is wrong with it, which may hold secrets
 */
public record Worker(
    String pod,
    int index,
    @Nullable WorkerStatus status,
    @Nullable String problem,
    Trouble trouble) {

  /** Why Kubernetes does not run the pod. */
  public enum Trouble {
    NONE,
    /** It has tried to create or start it, and failed. */
    CANNOT_START,
    /** The nodes or the quota are used up, so removing other pods may help. */
    NO_ROOM
  }

  @Nullable JobView view() {
    return status == null ? null : status.job();
  }

  boolean is(State state) {
    return status != null && status.state() == state;
  }

  boolean isStarting() {
    return is(State.STARTING);
  }

  /** Whether it has found the program valid. */
  boolean hasPlanned() {
    return status != null && !is(State.STARTING) && !is(State.REFUSED);
  }

  /** Whether waiting will not make it work. */
  boolean isBroken() {
    return trouble == Trouble.CANNOT_START || is(State.REFUSED) || is(State.FAILED);
  }

  /** How far it has come with this very request; null if it has another, or none. */
  @Nullable Preparation preparation(PrepareRequest request) {
    Preparation preparation = status == null ? null : status.preparation();
    return preparation != null && preparation.request().equals(request) ? preparation : null;
  }

  List<Chore> chores(Chore.Kind kind) {
    return status == null
        ? List.of()
        : status.chores().stream().filter(chore -> chore.kind() == kind).toList();
  }

  @Nullable Chore chore(Chore.Kind kind, String name) {
    return chores(kind).stream().filter(chore -> chore.name().equals(name)).findAny().orElse(null);
  }
}
