package dev.millrace.operator.autoscale;

import dev.millrace.operator.resource.AutoscalerStatus;
import dev.millrace.operator.resource.JobStatus;
import dev.millrace.operator.resource.StreamingJob;
import dev.millrace.runtime.metrics.JobFigures;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongToDoubleFunction;

/** The autoscaler with a {@link Plant}, a reconciler's visits and handovers that take time. */
final class Scene implements Autoscaler.Controls {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final int STALLS_AFTER_SECONDS = 300;

  final Plant plant;
  final List<Integer> rescales = new ArrayList<>();
  final List<String> events = new ArrayList<>();

  /** The most subtasks that the cluster has room for. */
  int room = Integer.MAX_VALUE;

  int statusWrites;
  long second;

  private final Random random;
  private final String autoscaling;
  private Autoscaler autoscaler = new Autoscaler(Tuning.DEFAULT);
  private StreamingJob job;
  private JobStatus status;
  private int running;
  private long generation;
  private long askedAt;
  private long handoverAt;

  Scene(long seed, int parallelism, String autoscaling) {
    this.random = new Random(seed);
    this.plant = new Plant(random);
    this.autoscaling = autoscaling;
    edit(parallelism);
  }

  int parallelism() {
    return running;
  }

  AutoscalerStatus memory() {
    return status.autoscaler() == null ? AutoscalerStatus.NONE : status.autoscaler();
  }

  void restartOperator() {
    autoscaler = new Autoscaler(Tuning.DEFAULT);
  }

  void run(long seconds, double rate) {
    run(seconds, time -> rate);
  }

  void run(long seconds, LongToDoubleFunction rate) {
    for (long end = second + seconds; second < end; second++) {
      plant.backlog += rate.applyAsDouble(second) * (1 + 0.1 * random.nextGaussian());
      int wanted = job.getSpec().parallelism();
      boolean moving = running != wanted && wanted <= room;
      if (running == 0 || (moving && second >= handoverAt)) {
        running = wanted;
        plant.start(running, second * 1000);
        report("Ready");
      } else if (running != wanted && second == askedAt + STALLS_AFTER_SECONDS) {
        report("Stalled");
      } else if (!moving || second < handoverAt - 4) {
        plant.work();
      }
      if (second % 5 == 0) {
        visit();
      }
    }
  }

  void edit(int parallelism) {
    String manifest =
        """
        metadata: {name: job, uid: uid, generation: %d}
        spec: {parallelism: %d, maxParallelism: 720, autoscaling: %s}
        """;
    job =
        YAML.unmarshal(
            manifest.formatted(++generation, parallelism, autoscaling), StreamingJob.class);
    askedAt = second;
    handoverAt = second + 5 + random.nextInt(25);
    report(parallelism == running ? "Ready" : "Reconciling");
  }

  @Override
  public JobFigures figures() {
    return random.nextInt(50) == 0 ? null : plant.figures(second * 1000);
  }

  @Override
  public boolean scale(int parallelism) {
    rescales.add(parallelism);
    edit(parallelism);
    return true;
  }

  @Override
  public void tell(boolean warning, String reason, String message) {
    events.add(reason + ": " + message);
  }

  private void visit() {
    JobStatus before = status;
    JobStatus after = autoscaler.step(job, before, this, Instant.ofEpochSecond(second));
    statusWrites += after.equals(before) ? 0 : 1;
    status = status.withAutoscaler(after.autoscaler());
  }

  private void report(String condition) {
    String text =
        "{\"parallelism\": %d, \"conditions\": [{\"type\": \"%s\", \"status\": \"True\"}]}";
    status =
        YAML.unmarshal(text.formatted(running, condition), JobStatus.class)
            .withAutoscaler(status == null ? null : status.autoscaler());
  }
}
