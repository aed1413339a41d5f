package dev.millrace.sql.translate;

import dev.millrace.runtime.state.StateSpec;
import dev.millrace.runtime.state.StateSpec.Verdict;
import dev.millrace.sql.plan.Digests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;

/** Adds to each operator's own schema what the plan around it means for its state. */
final class StateSpecs {
  private final SortedMap<Integer, StateClaim> claims;
  private final StateIds ids;

  private StateSpecs(SortedMap<Integer, StateClaim> claims, StateIds ids) {
    this.claims = claims;
    this.ids = ids;
  }

  static Map<Integer, StateSpec> of(SortedMap<Integer, StateClaim> claims, StateIds ids) {
    StateSpecs maker = new StateSpecs(claims, ids);
    Map<Integer, StateSpec> specs = new HashMap<>();
    claims.forEach((node, claim) -> specs.put(node, maker.spec(node, claim)));
    return specs;
  }

  private StateSpec spec(int node, StateClaim claim) {
    Provenance now = provenance(node);
    return new StateSpec(
        ids.of(node),
        claim.declaration().description(),
        now.toSchema(),
        stored -> check(node, Provenance.parse(stored)),
        stored -> isRenamed(node, Provenance.parse(stored)),
        claim.input().retractors().stream().map(ids::of).toList(),
        () -> claim.declaration().layout().get().text());
  }

  private StateClaim claim(int node) {
    return Objects.requireNonNull(claims.get(node));
  }

  private Provenance provenance(int node) {
    StateClaim claim = claim(node);
    return new Provenance(
        ids.of(node),
        claim.declaration().schema(),
        StateIds.rows(claim),
        StateIds.origins(claim),
        claim.input().retractions(),
        claim.input().retractors().stream().map(this::provenance).toList());
  }

  private Verdict check(int node, Provenance stored) {
    StateClaim claim = claim(node);
    if (!stored.keys().equals(StateIds.origins(claim))) {
      return lost("its keys were " + stored.keys() + " and are now " + StateIds.origins(claim));
    }
    Verdict own = claim.declaration().check().apply(stored.schema());
    if (!own.kept()) {
      return own;
    }
    if (!claim.input().retractsRowsOf(stored.retractions())) {
      return lost(
          "retractions would not match its stored rows, since its updating input has changed"
              + difference(stored.retractions(), claim.input().retractions()));
    }
    for (int retractor : claim.input().retractors()) {
      if (stored.retractors().stream().noneMatch(before -> carriesOn(retractor, before))) {
        return lost(
            "it holds rows that '%s' may never retract, since that starts empty or has a new id"
                .formatted(ids.of(retractor)));
      }
    }
    return own;
  }

  private boolean carriesOn(int node, Provenance before) {
    return (before.id().equals(ids.of(node)) || isRenamed(node, before))
        && check(node, before).kept();
  }

  /**
   * Whether only the id differs, since it was named or another node that asks for it came or went.
   */
  private boolean isRenamed(int node, Provenance before) {
    StateClaim claim = claim(node);
    return ids.alternatives(node).contains(before.id())
        && before.rows().equals(StateIds.rows(claim))
        && check(node, before).equals(Verdict.UNCHANGED);
  }

  private static String difference(List<String> before, List<String> now) {
    List<String> parts = new ArrayList<>();
    before.stream().filter(step -> !now.contains(step)).forEach(step -> parts.add("was " + step));
    now.stream().filter(step -> !before.contains(step)).forEach(step -> parts.add("now " + step));
    return parts.isEmpty() ? "" : " (" + Digests.abbreviate(String.join("; ", parts), 400) + ")";
  }

  private static Verdict lost(String explanation) {
    return new Verdict(false, explanation);
  }
}
