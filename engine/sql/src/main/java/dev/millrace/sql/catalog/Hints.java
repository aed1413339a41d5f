package dev.millrace.sql.catalog;

import dev.millrace.runtime.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;

/** Reads the hints that steer state. They have been checked, and their table names resolved. */
public final class Hints {
  /** On a Join or an Aggregate; its keys are the indexes of the node's inputs. */
  public static final String STATE_TTL = "STATE_TTL";

  /** On the joins, aggregates, projections, sorts and matches of the SELECT that bears it. */
  public static final String STATE_NAME = "STATE_NAME";

  private Hints() {}

  /** How long the state of one input of a Join (0 or 1) or an Aggregate (0) is kept. */
  public static OptionalLong stateTtlMillis(RelNode node, int input) {
    return find(node, STATE_TTL)
        .map(hint -> hint.kvOptions.get(Integer.toString(input)))
        .flatMap(Durations::parse)
        .map(Duration::toMillis)
        .map(OptionalLong::of)
        .orElse(OptionalLong.empty());
  }

  /** The name that the user gave to the node's state. */
  public static Optional<String> stateName(RelNode node) {
    return find(node, STATE_NAME).map(hint -> hint.listOptions.get(0));
  }

  private static Optional<RelHint> find(RelNode node, String name) {
    return node instanceof Hintable hinted
        ? hinted.getHints().stream().filter(hint -> hint.hintName.equals(name)).findFirst()
        : Optional.empty();
  }
}
