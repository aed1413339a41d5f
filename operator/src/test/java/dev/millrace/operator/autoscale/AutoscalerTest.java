package dev.millrace.operator.autoscale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.operator.resource.AutoscalerStatus.Limit;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unless a test says otherwise, one subtask takes about 1,000 records a second. */
class AutoscalerTest {
  private static final long MINUTE = 60;
  private static final long HOUR = 3600;

  @Test
  void aFourfoldStepTakesAtMostTwoRescalesEachWayWhateverTheOperatorForgets() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 7919L);
      int start = 1 + random.nextInt(5);
      double rate = start * (570 + random.nextInt(90));
      Scene scene = scene(seed, start, 64);
      scene.run(5 * MINUTE + random.nextInt(60), rate);
      assertThat(scene.rescales).as("seed %d", seed).isEmpty();

      for (double level : new double[] {4 * rate, rate}) {
        scene.rescales.clear();
        scene.run(random.nextInt(200), level);
        scene.restartOperator();
        scene.run(20 * MINUTE, level);

        assertThat(scene.rescales).as("seed %d: %s", seed, scene.events).hasSizeBetween(1, 2);
        double fewest = level / 1000 / 0.85;
        assertThat((double) scene.parallelism())
            .as("seed %d: %s", seed, scene.events)
            .isBetween(fewest, 1.7 * fewest + 1);
        assertThat(scene.plant.backlog).isLessThan(level);
      }
    }
  }

  @Test
  void itGoesStraightToWhatIsNeededAndGivesItsFigures() {
    Scene scene = scene(1, 1, 32);
    scene.run(MINUTE, 600);
    scene.run(90, 2400);

    assertThat(scene.rescales).containsExactly(4);
    assertThat(scene.events)
        .singleElement()
        .asString()
        .matches(
            "Autoscale: Parallelism 1 to 4. Input 2,\\d{3} records/s, read [\\d,]+/s, backlog"
                + " [\\d,]+; the busiest subtask, of Function \\(node 1\\), works 100% of the"
                + " time. The target is 70%.");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 45, 120, 400, 1200, 3000})
  void aLoadThatSwingsAroundTheTargetSettles(int periodSeconds) {
    for (int seed = 0; seed < 5; seed++) {
      Scene scene = scene(seed, 1, 4);
      for (int half = 0; half < 2; half++) {
        scene.rescales.clear();
        scene.run(
            3 * HOUR, time -> 1400 * (1 + 0.4 * Math.sin(2 * Math.PI * time / periodSeconds)));
        assertThat(scene.rescales)
            .as("seed %d: %s", seed, scene.events)
            .hasSizeLessThanOrEqualTo(half > 0 ? 0 : periodSeconds <= 120 ? 2 : 6);
      }
    }
  }

  @Test
  void aDailyCycleIsFollowedEveryDay() {
    Scene scene = scene(1, 1, 32);
    for (int day = 0; day < 3; day++) {
      scene.run(3 * HOUR, 5000);
      assertThat(scene.parallelism()).isBetween(7, 9);
      scene.run(5 * MINUTE, 500);
      assertThat(scene.parallelism()).isEqualTo(1);
      scene.run(3 * HOUR, 500);
    }
  }

  @Test
  void catchingUpIsNoReasonToGrowButABacklogThatWouldLastIs() {
    Scene scene = scene(1, 2, 32);
    scene.plant.backlog = 200_000;
    scene.run(20 * MINUTE, 1300);
    assertThat(scene.rescales).isEmpty();
    assertThat(scene.statusWrites).isZero();

    scene.plant.backlog = 3_000_000;
    scene.run(8 * MINUTE, 1300);
    assertThat(scene.plant.backlog).isLessThan(1300);
    scene.run(HOUR, 1300);
    assertThat(scene.parallelism()).isBetween(2, 3);
  }

  @Test
  void aHotKeyStartsNoGrowth() {
    Scene scene = scene(1, 4, 32);
    scene.plant.hotShare = 0.6;
    scene.run(3 * HOUR, 3000);

    assertThat(scene.rescales).isEmpty();
    assertThat(scene.memory().limit()).isEqualTo(Limit.HotKey);
    assertThat(scene.events).singleElement().asString().startsWith("AutoscaleLimited");
  }

  @Test
  void aHotKeyThatOneSubtaskHidesIsFoundByOneTrial() {
    Scene scene = scene(1, 1, 32);
    scene.plant.hotShare = 0.95;
    scene.run(50 * MINUTE, 3000);

    assertThat(scene.rescales).hasSize(2).endsWith(1);
    assertThat(scene.memory().limit()).isEqualTo(Limit.HotKey);
  }

  @Test
  void aFullSinkGetsOneSmallTrialWhichARestartedOperatorStillUndoes() {
    Scene scene = scene(1, 2, 32);
    scene.plant.functionCost = 1e-5;
    scene.plant.sinkCapacity = 1000;
    while (scene.rescales.isEmpty()) {
      scene.run(5, 5000);
    }
    for (int restart = 0; restart < 10; restart++) {
      scene.restartOperator();
      scene.run(5 * MINUTE, 5000);
    }
    assertThat(scene.rescales).containsExactly(4, 2);
    assertThat(scene.memory().message()).contains("only to 1,000 records/s", "slow sink");

    scene.plant.sinkCapacity = Double.POSITIVE_INFINITY;
    scene.run(HOUR, 5000);
    assertThat(scene.memory().limit()).isNull();
    assertThat(scene.parallelism()).isEqualTo(1);
  }

  @Test
  void aSinkThatIsSlowForEachWriterGrowsInTwoSteps() {
    Scene scene = scene(1, 1, 32);
    scene.plant.functionCost = 1e-5;
    scene.plant.sinkCost = 1e-3;
    scene.run(HOUR, 5000);

    assertThat(scene.rescales).hasSize(2).startsWith(2);
    assertThat(scene.plant.backlog).isLessThan(5000);
  }

  @Test
  void aSourceGrowsOnlyToItsPartitions() {
    Scene scene = scene(1, 1, 32);
    scene.plant.partitions = 3;
    scene.plant.sourceCost = 1e-3;
    scene.plant.functionCost = 1e-5;
    scene.run(2 * HOUR, 9000);

    assertThat(scene.rescales).containsExactly(3);
    assertThat(scene.memory().limit()).isEqualTo(Limit.Partitions);
  }

  @Test
  void aStepThatCannotBeSplitStartsNoGrowthBeforeIt() {
    Scene scene = scene(1, 1, 32);
    scene.plant.functionParallelism = 1;
    scene.plant.sourceCost = 3e-4;
    scene.run(2 * HOUR, 9000);

    assertThat(scene.rescales).isEmpty();
    assertThat(scene.memory().limit()).isEqualTo(Limit.FixedParallelism);
  }

  @Test
  void aJobThatIsBehindButNotBusyStartsNoGrowth() {
    Scene scene = scene(1, 1, 32);
    scene.plant.readLimit = 200;
    scene.run(HOUR, 5000);

    assertThat(scene.rescales).isEmpty();
  }

  @Test
  void withoutABacklogItDoublesUntilTheJobKeepsUp() {
    Scene scene = scene(1, 1, 32);
    scene.plant.showsBacklog = false;
    scene.run(HOUR, 5000);

    assertThat(scene.rescales).startsWith(2, 4, 8).hasSizeLessThanOrEqualTo(5);
    assertThat(scene.parallelism()).isBetween(7, 9);
  }

  @Test
  void theBoundsHoldAtOnceAndZeroStaysSuspended() {
    Scene scene = new Scene(1, 1, "{min: 3, max: 5, targetUtilization: 70}");
    scene.run(1, 0);
    assertThat(scene.rescales).containsExactly(3);
    scene.run(HOUR, 9000);
    assertThat(scene.memory().limit()).isEqualTo(Limit.Maximum);
    assertThat(scene.events).hasSize(3);
    scene.edit(20);
    scene.run(10, 0);
    scene.room = -1;
    scene.edit(0);
    scene.run(HOUR, 0);

    assertThat(scene.rescales).isEqualTo(List.of(3, 5, 5));
  }

  @Test
  void growthForWhichThereIsNoRoomIsTakenBackAndTriedLater() {
    Scene scene = scene(1, 1, 8);
    scene.room = 2;
    scene.run(50 * MINUTE, 3000);
    assertThat(scene.rescales).hasSize(2).endsWith(1);
    assertThat(scene.memory().limit()).isEqualTo(Limit.NoRoom);

    scene.room = 8;
    scene.run(30 * MINUTE, 3000);
    assertThat(scene.parallelism()).isEqualTo(8);
  }

  @Test
  void aShrinkThatStallsIsTakenBackAndNotSoonRepeated() {
    Scene scene = scene(1, 4, 8);
    scene.room = 0;
    scene.run(2 * HOUR, 100);

    assertThat(scene.rescales).containsExactly(1, 4);
  }

  private static Scene scene(long seed, int parallelism, int max) {
    return new Scene(seed, parallelism, "{min: 1, max: %d, targetUtilization: 0.7}".formatted(max));
  }
}
