package dev.millrace.runtime.coordinator;

import dev.millrace.runtime.checkpoint.Manifest;
import dev.millrace.runtime.checkpoint.Piece;
import dev.millrace.runtime.checkpoint.SnapshotStore;
import dev.millrace.runtime.checkpoint.StateComparison;
import dev.millrace.runtime.checkpoint.StoredState;
import dev.millrace.runtime.control.Assignment;
import dev.millrace.runtime.control.SnapshotInfo;
import dev.millrace.runtime.graph.Topology;
import dev.millrace.runtime.log.JobState;
import dev.millrace.runtime.snapshot.StateFile;
import dev.millrace.runtime.state.KeyGroupRange;
import dev.millrace.runtime.state.StateSpec;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a program takes over from the job's newest snapshot.
 *
 * @param pending output that must be published first
 * @param finished whether publishing that is all there is left to do
 */
public record RestorePoint(List<StoredState> states, List<Piece> pending, boolean finished) {
  /** For the job's current assignment. */
  public static RestorePoint of(JobSetup setup, JobState job) throws IOException {
    Assignment assignment = job.assignment();
    return of(setup, job, assignment == null ? List.of() : assignment.discardState());
  }

  /** Throws if the snapshot is damaged, or if the program would lose state that is not named. */
  public static RestorePoint of(JobSetup setup, JobState job, Collection<String> discarded)
      throws IOException {
    SnapshotInfo newest = job.newestSnapshot();
    if (newest == null) {
      return new RestorePoint(List.of(), List.of(), false);
    }
    return of(
        setup, new SnapshotStore(setup.storage()).read(newest.path()), job.published(), discarded);
  }

  public static RestorePoint of(
      JobSetup setup, Manifest manifest, boolean published, Collection<String> discarded) {
    List<Piece> pending = published ? List.of() : manifest.pending();
    StateComparison.requireSinks(pending, setup.graph());
    if (manifest.finished()) {
      return new RestorePoint(List.of(), pending, true);
    }
    StateComparison comparison = StateComparison.of(manifest, setup.graph());
    comparison.requireNoLossBeyond(Set.copyOf(discarded));
    Set<String> kept = comparison.keptIds();
    return new RestorePoint(
        StateComparison.underCurrentIds(manifest, setup.graph()).stream()
            .filter(state -> kept.contains(state.id()))
            .toList(),
        pending,
        false);
  }

  /** Brings the key groups of one worker's subtasks to its local disk. */
  public void fetch(JobSetup setup, Topology topology, int worker) throws IOException {
    int keyGroups = setup.settings().maxParallelism();
    setup.localState().keepOnly(states.stream().flatMap(state -> state.files().stream()).toList());
    for (int node = 0; node < topology.size(); node++) {
      StateSpec spec = topology.node(node).state();
      StoredState stored = spec == null ? null : state(spec.id());
      // Files with other key groups are read once, while they are regrouped.
      List<StateFile> files =
          stored == null
              ? List.of()
              : stored.files().stream().filter(file -> file.maxParallelism() == keyGroups).toList();
      for (int subtask = 0; subtask < topology.parallelism(node); subtask++) {
        if (topology.worker(subtask) == worker) {
          KeyGroupRange range = KeyGroupRange.of(subtask, topology.parallelism(node), keyGroups);
          setup.localState().prefetch(setup.storage(), files, range);
        }
      }
    }
  }

  @Nullable StoredState state(String id) {
    return states.stream().filter(state -> state.id().equals(id)).findFirst().orElse(null);
  }

  /** Sources are restored by the coordinator, so workers need only these. */
  List<StoredState> operatorStates() {
    return states.stream().filter(state -> state.enumerator() == null).toList();
  }
}
