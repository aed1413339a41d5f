package dev.millrace.sql.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.runtime.state.StateStore;
import dev.millrace.runtime.util.Json;
import dev.millrace.sql.aggregate.function.Aggregates;
import dev.millrace.sql.aggregate.function.Aggregator;
import dev.millrace.sql.plan.StateDeclaration;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What the state of an aggregation means, and which edits it survives.
 *
 * @param grouping the keys and windows, in the user's terms
 * @param aggregates the calls' signatures, in the order in which their states are stored
 */
public record AggregateSchema(String grouping, boolean retracting, List<String> aggregates) {
  public static AggregateSchema of(String grouping, Aggregates aggregates) {
    return new AggregateSchema(grouping, aggregates.retracting(), aggregates.signatures());
  }

  /** Present if the store was restored with other calls, or with these in another order. */
  public static Optional<Aggregator.Upgrade> upgrade(StateStore store, Aggregator aggregator) {
    return Optional.ofNullable(store.restoredSchema())
        .flatMap(restored -> parse(StateDeclaration.ownSchema(restored)))
        .map(AggregateSchema::aggregates)
        .filter(former -> !former.equals(aggregator.aggregates().signatures()))
        .map(aggregator::upgradeFrom);
  }

  private static Optional<AggregateSchema> parse(String text) {
    try {
      return Optional.of(Json.read(text.getBytes(UTF_8), AggregateSchema.class))
          .filter(schema -> schema.grouping != null && schema.aggregates != null);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public String text() {
    return new String(Json.write(this), UTF_8);
  }

  /** Says whether state that was stored under another schema can be kept. */
  public Verdict check(String stored) {
    return parse(stored)
        .map(this::compareWith)
        .orElseGet(() -> lost("it was stored by another kind of operator"));
  }

  private Verdict compareWith(AggregateSchema stored) {
    if (equals(stored)) {
      return Verdict.UNCHANGED;
    }
    if (!grouping.equals(stored.grouping)) {
      return lost("it was grouped by " + stored.grouping + " and is now grouped by " + grouping);
    }
    if (retracting != stored.retracting) {
      return lost(
          retracting
              ? "its input had only inserts, and now has updates"
              : "its input had updates, and now has only inserts");
    }
    List<String> removed = missingFrom(aggregates, stored.aggregates);
    List<String> added = missingFrom(stored.aggregates, aggregates);
    if (!removed.isEmpty()) {
      return lost(
          subject(removed)
              + (added.isEmpty() ? " removed" : " replaced by " + String.join(" and ", added)));
    }
    if (added.isEmpty()) {
      return new Verdict(true, "the aggregates are reordered, and keep their values");
    }
    return retracting
        ? lost(
            subject(added)
                + " new, and the updating input would retract rows that were never counted")
        : new Verdict(
            true,
            "%s new and %s empty; the others keep their values"
                .formatted(subject(added), added.size() == 1 ? "starts" : "start"));
  }

  private static String subject(List<String> calls) {
    return String.join(" and ", calls) + (calls.size() == 1 ? " is" : " are");
  }

  private static List<String> missingFrom(List<String> present, List<String> wanted) {
    return wanted.stream().filter(call -> !present.contains(call)).toList();
  }

  private static Verdict lost(String explanation) {
    return new Verdict(false, explanation);
  }
}
