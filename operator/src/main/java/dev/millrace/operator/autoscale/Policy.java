package dev.millrace.operator.autoscale;

import dev.millrace.operator.resource.AutoscalerStatus;
import dev.millrace.operator.resource.AutoscalerStatus.Ceiling;
import dev.millrace.operator.resource.AutoscalerStatus.Limit;
import dev.millrace.operator.resource.AutoscalerStatus.Rescale;
import dev.millrace.runtime.metrics.NodeFigures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides a job's parallelism, as a pure function of its spec, its status and its measurements. */
final class Policy {
  /** A smaller saving is not worth a handover. */
  private static final double SHRINK_TO = 0.8;

  /** Growth is undone below this share of the gain expected, counted up to a doubling. */
  private static final double USELESS = 0.2;

  /** Growth is kept, but not continued, below this share of the gain expected. */
  private static final double DISAPPOINTING = 0.4;

  private final Subject job;
  private final History history;
  private final Tuning tuning;
  private final Instant now;
  private final int present;

  /** The last rescale, unless the spec has been edited since. */
  private final @Nullable Rescale own;

  private @Nullable Ceiling ceiling;
  private int reversals;

  private Policy(Subject job, History history, Tuning tuning, Instant now) {
    this.job = job;
    this.history = history;
    this.tuning = tuning;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    this.present = job.parallelism();
    Rescale last = job.memory().lastRescale();
    this.own = last != null && last.generation() == job.generation() ? last : null;
    Ceiling known = job.memory().ceiling();
    this.ceiling =
        known != null
                && known.generation() == job.generation()
                && now.isBefore(Instant.parse(known.until()))
            ? known
            : null;
    this.reversals = job.memory().reversals();
  }

  static Advice advise(Subject job, History history, Tuning tuning, Instant now) {
    return new Policy(job, history, tuning, now).advise();
  }

  private Advice advise() {
    int bounded = Math.min(job.max(), Math.max(job.min(), present));
    if (bounded != present) {
      return rescale(bounded, null, null, "It must be from %d to %d.", job.min(), job.max());
    }
    if (job.stalled() && own != null && own.from() == job.running() && isAllowed(own.from())) {
      return takeBack(own);
    }
    Demand demand = history.latest();
    if (demand == null) {
      return new Advice(present, job.memory());
    }
    return history.overloads() >= 2 ? relieve(demand) : economize(demand);
  }

  /** Nobody else would end the stall that a rescale of the autoscaler's own has caused. */
  private Advice takeBack(Rescale failed) {
    if (failed.to() < failed.from()) {
      reversals = Tuning.MOST_REVERSALS;
      return rescale(failed.from(), null, null, "The job could not shrink.");
    }
    capAt(failed.from());
    return rescale(failed.from(), null, Limit.NoRoom, "The job could not grow. %s", retry());
  }

  private boolean isAllowed(int parallelism) {
    return job.min() <= parallelism && parallelism <= job.max();
  }

  private Advice relieve(Demand demand) {
    boolean onTrial =
        own != null
            && own.capacity() > 0
            && own.expectedCapacity() > own.capacity()
            && isWithin(own, tuning.trial());
    Advice verdict = own != null && onTrial && ceiling == null ? judge(own, demand) : null;
    if (verdict != null) {
      return verdict;
    }
    if (demand.needed() <= present) {
      return explainFutility(demand);
    }
    if (present == job.max()) {
      return hold(Limit.Maximum, demand, "It needs %d: raise autoscaling.max.", demand.needed());
    }
    int most = ceiling == null ? job.max() : Math.min(job.max(), ceiling.parallelism());
    if (present >= most) {
      return job.memory().limit() != null
          ? new Advice(present, job.memory())
          : hold(Limit.NoGain, demand, "Growing has not helped lately. %s", retry());
    }
    // Only trying tells a sink that is slow for each writer from one that is full.
    if (demand.bottleneck().heaviest().role() == NodeFigures.Role.SINK && !onTrial) {
      most = Math.min(most, 2 * present);
    }
    Rescale last = job.memory().lastRescale();
    if (last != null && last.to() < last.from()) {
      reversals =
          isWithin(last, tuning.memory()) ? Math.min(reversals + 1, Tuning.MOST_REVERSALS) : 0;
    }
    return rescale(Math.min(most, demand.needed()), demand, null, "%s", target());
  }

  /** Compares what the last growth gave with what it promised. Null if it went well. */
  private @Nullable Advice judge(Rescale growth, Demand demand) {
    long capacity = demand.capacityAt(present);
    double gain = (double) capacity / (double) growth.capacity() - 1;
    double promised = (double) growth.expectedCapacity() / (double) growth.capacity() - 1;
    if (gain >= DISAPPOINTING * promised) {
      return null;
    }
    boolean useless = gain < USELESS * Math.min(1, promised);
    capAt(useless ? growth.from() : present);
    boolean hot = demand.bottleneck().hot() > 0;
    Limit limit = hot ? Limit.HotKey : Limit.NoGain;
    String why =
        format(
            "Growing from %d to %d took its capacity from %,d only to %,d records/s. Look for %s. %s",
            growth.from(),
            present,
            growth.capacity(),
            capacity,
            hot ? "a hot key" : "a slow sink or service, or nodes short of CPU",
            retry());
    return useless
        ? rescale(growth.from(), demand, limit, "%s", why)
        : hold(limit, demand, "%s", why);
  }

  private Advice explainFutility(Demand demand) {
    Stage stage = demand.bottleneck();
    if (stage.hot() > 0) {
      return hold(Limit.HotKey, demand, "One subtask gets most of the work, as with a hot key.");
    }
    if (stage.partitions() > 0 && stage.most() == stage.partitions() && stage.most() <= present) {
      return hold(Limit.Partitions, demand, "The source has only %d partitions.", stage.most());
    }
    if (stage.most() <= present) {
      return hold(Limit.FixedParallelism, demand, "That step can use only %d.", stage.most());
    }
    return new Advice(present, job.memory());
  }

  private Advice economize(Demand demand) {
    long wait = tuning.shrinkMillis(reversals);
    // The oldest measurement may straddle the fall. It counts as low, but does not set the size.
    int lowest = Math.max(job.min(), history.peakWithin(wait));
    int peak = Math.max(job.min(), history.peakWithin(wait + tuning.intervalMillis()));
    if (peak <= SHRINK_TO * present || (peak < present && peak == job.min())) {
      return rescale(
          lowest, demand, null, "%s That has been enough for %d s.", target(), wait / 1000);
    }
    AutoscalerStatus memory = job.memory();
    if (memory.limit() != null && history.wasCalmFor(tuning.shrinkMillis(0))) {
      String message = format("Parallelism %d keeps up again. %s", present, demand.figures());
      memory = new AutoscalerStatus(memory.lastRescale(), ceiling, reversals, null, message);
    }
    return new Advice(present, memory);
  }

  /** Says so once, and not again with each new measurement. */
  private Advice hold(Limit limit, Demand demand, String why, Object... arguments) {
    AutoscalerStatus memory = job.memory();
    if (limit != memory.limit() || (ceiling != null && !ceiling.equals(memory.ceiling()))) {
      String message =
          format(
              "Overloaded, but staying at parallelism %d. %s %s",
              present, demand.figures(), format(why, arguments));
      memory = new AutoscalerStatus(memory.lastRescale(), ceiling, reversals, limit, message);
    }
    return new Advice(present, memory);
  }

  private Advice rescale(
      int to, @Nullable Demand demand, @Nullable Limit limit, String why, Object... arguments) {
    long generation = job.generation() + 1;
    Rescale rescale =
        new Rescale(
            now.toString(),
            generation,
            present,
            to,
            demand == null ? 0 : demand.capacityAt(present),
            demand == null ? 0 : demand.capacityAt(to));
    String message =
        format(
            "Parallelism %d to %d. %s%s",
            present, to, demand == null ? "" : demand.figures() + " ", format(why, arguments));
    Ceiling carried =
        ceiling == null ? null : new Ceiling(ceiling.parallelism(), ceiling.until(), generation);
    return new Advice(to, new AutoscalerStatus(rescale, carried, reversals, limit, message));
  }

  private void capAt(int parallelism) {
    ceiling = new Ceiling(parallelism, now.plus(tuning.memory()).toString(), job.generation());
  }

  private boolean isWithin(Rescale rescale, Duration span) {
    return now.isBefore(Instant.parse(rescale.time()).plus(span));
  }

  private String retry() {
    return ceiling == null ? "" : "It tries again at " + ceiling.until() + ", or after an edit.";
  }

  private String target() {
    return format("The target is %.0f%%.", 100 * job.target());
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
  private static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }
}
