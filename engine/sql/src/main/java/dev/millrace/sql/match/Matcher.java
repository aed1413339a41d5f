package dev.millrace.sql.match;

import com.google.common.math.LongMath;
import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.sql.match.RowPattern.Variable;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * Follows the candidates of one partition from row to row. The earliest start wins, and among its
 * candidates the first to complete. As in Flink, there is no backtracking: a row that fits a greedy
 * variable is never offered to the one after it.
 */
final class Matcher {
  private final RowPattern pattern;
  private final Variable[] variables;
  private final Condition[] conditions;
  private final ObjLongConsumer<Candidate> matches;
  private Candidates candidates;
  private Candidates successors;

  /** Each match is handed over with the time at which it was settled. */
  Matcher(RowPattern pattern, List<Condition> conditions, ObjLongConsumer<Candidate> matches) {
    this.pattern = pattern;
    this.variables = pattern.variables().toArray(Variable[]::new);
    this.conditions = conditions.toArray(Condition[]::new);
    this.matches = matches;
    candidates = new Candidates(variables.length);
    successors = new Candidates(variables.length);
  }

  boolean isEmpty() {
    return candidates.size() == 0;
  }

  /** The number of the earliest row that is still needed. */
  long firstRow() {
    return isEmpty() ? Long.MAX_VALUE : candidates.get(0).start;
  }

  /** When the earliest candidate runs out of time. It is partial, or it would have been settled. */
  long deadline() {
    return isEmpty() || pattern.withinMillis() == 0
        ? Operator.END_OF_TIME
        : deadlineOf(candidates.get(0));
  }

  /** Offers the row with this number, at this position of the prepared batch. */
  void offer(long number, int row, long time) {
    candidates.add().begin(number, time);
    successors.clear();
    for (int i = 0; i < candidates.size(); i++) {
      Candidate candidate = candidates.get(i);
      if (candidate.complete) {
        successors.add().copyFrom(candidate);
      } else {
        extend(candidate, row, time);
      }
    }
    Candidates former = candidates;
    candidates = successors;
    successors = former;
    settle(time);
  }

  /** Gives up the partial matches that cannot take a row at this time. */
  void timeOut(long time) {
    if (!isEmpty() && pattern.withinMillis() > 0 && deadline() <= time) {
      candidates.removeIf(candidate -> !candidate.complete && deadlineOf(candidate) <= time);
      settle(time);
    }
  }

  void clear() {
    candidates.clear();
  }

  void read(ByteReader in) {
    while (in.remaining() > 0) {
      candidates.add().read(in);
    }
  }

  void write(ByteWriter out) {
    for (int i = 0; i < candidates.size(); i++) {
      candidates.get(i).write(out);
    }
  }

  private void extend(Candidate candidate, int row, long time) {
    int at = candidate.variable;
    if (at >= 0) {
      boolean hasRoom = candidate.counts[at] < variables[at].max();
      if ((hasRoom || variables[at].greedy()) && conditions[at].accepts(candidate, row, time)) {
        if (hasRoom) {
          take(candidate, at);
        }
        if (variables[at].greedy()) {
          return;
        }
      }
      if (candidate.counts[at] < variables[at].min()) {
        return;
      }
    }
    for (int next = at + 1; next < variables.length; next++) {
      boolean fits = conditions[next].accepts(candidate, row, time);
      if (fits) {
        take(candidate, next);
      }
      if (variables[next].min() > 0 || (fits && variables[next].greedy())) {
        return;
      }
    }
  }

  private void take(Candidate candidate, int variable) {
    Candidate longer = successors.add();
    longer.copyFrom(candidate);
    longer.variable = variable;
    longer.complete = ++longer.counts[variable] >= variables[variable].min();
    for (int rest = variable + 1; rest < variables.length && longer.complete; rest++) {
      longer.complete = variables[rest].min() == 0;
    }
  }

  /** Hands over each match that no earlier candidate can displace. */
  private void settle(long time) {
    while (!isEmpty()) {
      Candidate match = null;
      for (int i = 0; i < candidates.size() && candidates.get(i).start == firstRow(); i++) {
        Candidate candidate = candidates.get(i);
        if (candidate.complete && (match == null || length(candidate) < length(match))) {
          match = candidate;
        }
      }
      if (match == null) {
        return;
      }
      long resume = resumeAt(match);
      matches.accept(match, time);
      candidates.removeIf(candidate -> candidate.start < resume);
    }
  }

  private long resumeAt(Candidate match) {
    return switch (pattern.skip()) {
      case TO_NEXT_ROW -> match.start + 1;
      case PAST_LAST_ROW -> match.start + length(match);
      case TO_FIRST -> skipTarget(match, 0);
      case TO_LAST -> skipTarget(match, match.rowCount(pattern.skipVariable()) - 1);
    };
  }

  private long skipTarget(Candidate match, int index) {
    long target = match.firstRow(pattern.skipVariable()) + index;
    boolean absent = match.rowCount(pattern.skipVariable()) == 0;
    if (absent || target == match.start) {
      throw new MillraceException(
          "%s cannot be followed for the pattern %s: %s. Skip to a later variable that every match has."
              .formatted(
                  pattern.skipClause(),
                  pattern.sequence(),
                  absent ? "a match has no such row" : "that is the first row of a match"));
    }
    return target;
  }

  private long deadlineOf(Candidate candidate) {
    return LongMath.saturatedAdd(candidate.startTime, pattern.withinMillis());
  }

  private static int length(Candidate candidate) {
    return candidate.rowCount(RowPattern.ALL);
  }
}
