package dev.millrace.runtime.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Gathers the workers' figures when someone asks, so that they cost nothing in between. */
public final class Survey {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Answer(long round, List<SubtaskFigures> figures) {}

  private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
  private long round;

  /** Puts the question, and returns what has come back in time. */
  public synchronized List<SubtaskFigures> take(int workers, LongConsumer askAll)
      throws InterruptedException {
    askAll.accept(++round);
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    List<SubtaskFigures> all = new ArrayList<>();
    int missing = workers;
    while (missing > 0) {
      Answer answer = answers.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (answer == null) {
        break;
      }
      if (answer.round == round) {
        all.addAll(answer.figures);
        missing--;
      }
    }
    return all;
  }

  public void answer(long ofRound, List<SubtaskFigures> figures) {
    answers.add(new Answer(ofRound, figures));
  }
}
