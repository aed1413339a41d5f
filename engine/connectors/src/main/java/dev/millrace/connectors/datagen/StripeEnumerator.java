package dev.millrace.connectors.datagen;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitEnumerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each subtask a stripe, and cuts what is left anew after a rescale. */
final class StripeEnumerator implements SplitEnumerator {
  private final int parallelism;
  private final long total;

  /** Numbers the splits, so that no id is used twice. */
  private long issued;

  StripeEnumerator(int parallelism, long total, byte @Nullable [] restored) {
    this.parallelism = parallelism;
    this.total = total;
    this.issued = restored == null ? 0 : ByteReader.of(restored).readVarLong();
  }

  @Override
  public List<Split> discover() {
    return issued > 0 ? List.of() : issue(stripesFrom(0));
  }

  @Override
  public List<Split> resume(List<Split> unfinished) {
    List<Stripe> stripes = unfinished.stream().map(Stripe::of).toList();
    List<Stripe> open = stripes.stream().filter(it -> it.end() == Stripe.ENDLESS).toList();
    if (open.size() == parallelism || stripes.isEmpty()) {
      return inReadingOrder(unfinished);
    }
    List<Stripe> recut = new ArrayList<>();
    if (!open.isEmpty() && open.stream().allMatch(it -> it.stride() == open.size())) {
      // No row from the front on has been made. The old stripes catch up with it, and end there.
      long front = open.stream().mapToLong(Stripe::next).max().orElseThrow();
      recut.addAll(stripesFrom(front));
      stripes.forEach(stripe -> recut.add(stripe.endingAt(front)));
    } else {
      // Some stripe has reached the last row, so there is no common front.
      int parts = (parallelism + stripes.size() - 1) / stripes.size();
      stripes.forEach(stripe -> recut.addAll(stripe.endingAt(total).deal(parts)));
    }
    recut.removeIf(stripe -> stripe.remaining(total) == 0);
    return inReadingOrder(issue(recut));
  }

  /** A subtask that cannot keep up with the rate never gets past its first open stripe. */
  private static List<Split> inReadingOrder(List<Split> splits) {
    return splits.stream()
        .sorted(Comparator.comparingLong(split -> Stripe.of(split).end()))
        .toList();
  }

  private List<Stripe> stripesFrom(long first) {
    return new Stripe(first, 1, Stripe.ENDLESS).deal(parallelism);
  }

  private List<Split> issue(List<Stripe> stripes) {
    List<Split> splits = new ArrayList<>();
    for (Stripe stripe : stripes) {
      splits.add(new Split("stripe-" + issued++, stripe.encode()));
    }
    return splits;
  }

  @Override
  public @Nullable Duration discoveryInterval() {
    return null;
  }

  @Override
  public byte[] snapshot() {
    ByteWriter out = new ByteWriter();
    out.writeVarLong(issued);
    return out.toArray();
  }
}
