package dev.millrace.operator.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.Condition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Savepoints, restoreFrom and storage that goes missing. */
class RestoreTest extends Story {
  @Test
  void restoreFromActsOnceForEachValue() {
    String savepoint = save();
    long saved = positionOf(savepoint);
    world.run(40);
    world.restoreFrom(savepoint);
    assertOnlyTheGoalRuns();
    String lineage = world.job().lineage();
    assertThat(world.output.origins).containsEntry(lineage, saved);
    assertThat(world.status.lastHandover().reason()).isEqualTo("Restore");

    world.apply(Program.GOOD, 2);
    assertOnlyTheGoalRuns();
    world.kubernetes.killAll();
    world.run(5);
    world.savepoints.clear();
    world.delete();
    runUntilGone();
    world.apply(Program.GOOD, 1);
    assertOnlyTheGoalRuns();
    assertThat(world.job().lineage()).isEqualTo(lineage);

    world.savepoints.put(savepoint, Manifest.FIRST.uri() + "/savepoints/" + savepoint);
    world.restoreFrom(savepoint);
    assertOnlyTheGoalRuns();
    assertThat(world.job().lineage()).isNotEqualTo(lineage);
    assertThat(world.output.origins).containsEntry(world.job().lineage(), saved);
  }

  @Test
  void aSavepointThatIsMissingOrDoesNotFitLeavesTheJobRunning() {
    String savepoint = save();
    world.restoreFrom("misspelt");
    runUntil("NoSavepoint");
    assertPublishing();

    world.manifest.program = Program.OTHER_STATE;
    world.restoreFrom(savepoint);
    runUntil("Refused");
    assertPublishing();
    assertThat(world.counts).doesNotContainKey("savepoint");
  }

  @Test
  void aSavepointAskedForWithARestoreHoldsTheStateFromBefore() {
    long before = world.position();
    world.scale(0);
    runUntil("Suspended");
    String backup = world.createSavepoint();
    world.manifest.parallelism = 1;
    world.restoreFrom(null);

    assertOnlyTheGoalRuns();
    assertThat(positionOf(backup)).isGreaterThan(before);
    assertThat(world.output.origins).containsEntry(world.job().lineage(), 0L);
  }

  @Test
  void aSuspendedJobWakesOnePodForASavepointAndStaysReady() {
    world.scale(0);
    runUntil("Suspended");
    world.reasons.clear();
    String savepoint = save();

    assertThat(positionOf(savepoint)).isEqualTo(world.position());
    assertThat(world.status.lastSavepoint().uri()).endsWith("/savepoints/" + savepoint);
    assertThat(world.kubernetes.replicas()).isEmpty();
    assertThat(world.reasons).isEmpty();
  }

  @Test
  void aScheduleTakesOneEachTimeAndMakesUpForAnOutageWithOne() {
    world.edit(spec -> spec.scheduled = true);
    world.run(3 * 60);
    assertThat(world.counts).containsEntry("scheduled", 3);
    world.operator.stop(5 * 60);
    world.run(5 * 60 + 5);

    assertThat(world.counts).containsEntry("scheduled", 4);
    assertThat(world.store(Manifest.FIRST).savepoints)
        .containsOnlyKeys("scheduled-19700101T000300Z", "scheduled-19700101T000800Z");
    assertThat(world.status.holds(Condition.READY)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lostStorageIsNeverTakenForAnEmptyStart(boolean restoredBefore) {
    if (restoredBefore) {
      world.restoreFrom(null);
      assertOnlyTheGoalRuns();
    }
    world.loseStorage();
    world.run(20);
    world.apply(Program.GOOD, 2);
    world.run(2 * TIMEOUT);
    assertStalled("StateLost", "restoreFrom");
    assertThat(world.job().assignment()).isNull();

    world.restoreFrom(null);
    assertOnlyTheGoalRuns();
  }

  @Test
  void aJobMovesToOtherStorageThroughASavepoint() {
    world.edit(spec -> spec.location = Manifest.SECOND);
    runUntil("StorageChanged");
    String savepoint = save();
    world.restoreFrom(savepoint);

    assertOnlyTheGoalRuns();
    assertThat(world.output.origins).containsEntry(world.job().lineage(), positionOf(savepoint));
    assertThat(world.status.storage().uri()).isEqualTo(Manifest.SECOND.uri());
    assertThat(world.store(Manifest.FIRST).job().owner()).isNull();
  }

  private String save() {
    String name = world.createSavepoint();
    world.run(10);
    assertThat(world.savepoints.get(name)).isNotNull();
    return name;
  }

  private long positionOf(String savepoint) {
    return world.find(world.savepoints.get(savepoint)).position();
  }
}
