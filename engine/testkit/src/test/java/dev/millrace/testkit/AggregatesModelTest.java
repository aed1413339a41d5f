package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.datastream.KeyedStream;
import dev.millrace.api.datastream.SingleOutputStreamOperator;
import dev.millrace.api.functions.co.ProcessJoinFunction;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.util.Collector;
import dev.millrace.api.windowing.assigners.SlidingEventTimeWindows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Rolling aggregates, fixed windows and interval joins against plain loops, through rescales. */
@SuppressWarnings("SameNameButDifferent")
class AggregatesModelTest {
  private static final TypeInformation<Sale> SALES = TypeInformation.of(Sale.class);

  record Sale(int shop, long cents, String note) {
    Sale withCents(long other) {
      return new Sale(shop, other, note);
    }
  }

  record NewSale(int shop, long cents, @Nullable String buyer) {}

  record Reading(int sensor, @Nullable Long value) {}

  @Test
  void rollingAggregatesKeepTheFirstRecordsOtherFields() {
    checkRolling(sales -> sales.sum("cents"), (a, b) -> a.withCents(a.cents + b.cents));
    checkRolling(sales -> sales.min("cents"), (a, b) -> a.withCents(Math.min(a.cents, b.cents)));
    checkRolling(sales -> sales.max("cents"), (a, b) -> a.withCents(Math.max(a.cents, b.cents)));
  }

  @Test
  void rollingChoicesSettleTiesAsAsked() {
    checkRolling(sales -> sales.minBy("cents"), (a, b) -> b.cents < a.cents ? b : a);
    checkRolling(sales -> sales.maxBy("cents", false), (a, b) -> b.cents >= a.cents ? b : a);
  }

  @Test
  void aRollingSumFollowsAnEditOfItsClass() {
    try (var old = Harness.of(SALES, sales -> sales.keyBy(Sale::shop).sum("cents"));
        var edited =
            Harness.of(
                TypeInformation.of(NewSale.class),
                sales -> sales.keyBy(NewSale::shop).sum("cents"))) {
      old.process(new Sale(1, 60, "first"));
      old.process(new Sale(1, 70, "second"));
      edited.restore(old.snapshot(), 2);
      edited.process(new NewSale(1, 5, "Ada"));
      assertThat(edited.takeValues()).containsExactly(new NewSale(1, 135, null));
    }
  }

  @Test
  void aNullFieldFailsOnceItMeetsAnother() {
    try (var harness =
        Harness.of(
            TypeInformation.of(Reading.class), all -> all.keyBy(Reading::sensor).sum("value"))) {
      harness.process(new Reading(1, null));
      assertThat(harness.takeValues()).containsExactly(new Reading(1, null));
      assertThatThrownBy(() -> harness.process(new Reading(1, 2L)))
          .hasMessageContaining("The field to aggregate is null");
    }
  }

  @Test
  void fixedWindowsFoldInOrderOfArrivalAndKeepLateRecordsForAsLongAsAllowed() {
    for (int[] shape : new int[][] {{25, 10, 3}, {10, 10, -4}, {4, 9, 0}, {300, 1, 0}}) {
      checkWindows(shape[0], shape[1], shape[2], 0);
      checkWindows(shape[0], shape[1], shape[2], 12);
    }
  }

  @Test
  void intervalJoinsFindEachPairOnceAndFreeTheirState() {
    for (int[] bounds : new int[][] {{0, 0}, {-500, 1500}, {2000, 9000}, {-7000, -6500}}) {
      checkJoin(bounds[0], bounds[1]);
    }
  }

  private static void checkRolling(
      Function<KeyedStream<Sale, Integer>, SingleOutputStreamOperator<Sale>> step,
      BinaryOperator<Sale> model) {
    Random random = new Random(1);
    Map<Integer, Sale> expected = new HashMap<>();
    try (var harness = Harness.of(SALES, sales -> step.apply(sales.keyBy(Sale::shop)))) {
      for (int i = 0; i < 400; i++) {
        long cents = (random.nextInt(5) - 2L) << (20 * random.nextInt(3));
        Sale sale = new Sale(random.nextInt(12), cents, "sale " + i);
        harness.process(sale);
        assertThat(harness.takeValues()).containsExactly(expected.merge(sale.shop, sale, model));
        if (i % 100 == 99) {
          harness.rescale(1 + random.nextInt(4));
        }
      }
    }
  }

  private static void checkWindows(int size, int slide, int offset, int lateness) {
    record Pane(int shop, long last) {}
    Random random = new Random(size);
    Map<Pane, Sale> panes = new HashMap<>();
    var windows = SlidingEventTimeWindows.of(millis(size), millis(slide), millis(offset));
    try (var harness =
        Harness.of(
            SALES,
            sales ->
                sales
                    .keyBy(Sale::shop)
                    .window(windows)
                    .allowedLateness(millis(lateness))
                    .reduce(AggregatesModelTest::inOrder))) {
      for (long watermark = -60; watermark < 60; watermark++) {
        List<Emitted<Sale>> expected = new ArrayList<>();
        harness.watermark(watermark);
        for (var pane : panes.entrySet()) {
          if (pane.getKey().last == watermark) {
            expected.add(new Emitted<>(pane.getValue(), watermark));
          }
        }
        long time = watermark + random.nextInt(40) - 20;
        Sale sale = new Sale(random.nextInt(3), random.nextInt(100), "");
        harness.process(sale, time);
        for (long last = time; last < time + size; last++) {
          if (Math.floorMod(last + 1 - size - offset, slide) == 0 && last + lateness > watermark) {
            Sale fold = panes.merge(new Pane(sale.shop, last), sale, AggregatesModelTest::inOrder);
            if (last <= watermark) {
              expected.add(new Emitted<>(fold, last));
            }
          }
        }
        assertThat(harness.take()).containsExactlyInAnyOrderElementsOf(expected);
        if (watermark % 40 == 0) {
          harness.rescale(1 + random.nextInt(4));
        }
      }
      harness.watermark(1000);
      assertThat(harness.snapshot().keyed).as("the state that is left").isEmpty();
    }
  }

  private static void checkJoin(int lower, int upper) {
    Random random = new Random(upper);
    List<List<Sale>> sides = List.of(new ArrayList<>(), new ArrayList<>());
    try (var harness =
        Harness.of(
            SALES,
            SALES,
            (left, right) ->
                left.keyBy(Sale::shop)
                    .intervalJoin(right.keyBy(Sale::shop))
                    .between(millis(lower), millis(upper))
                    .process(new Notes()))) {
      for (int i = 0; i < 300; i++) {
        long watermark = (i / 10 - 15) * 1000L;
        harness.watermark(watermark);
        long time = watermark + 500L * random.nextInt(4) + (random.nextInt(4) == 0 ? 499 : 0);
        Sale sale = new Sale(random.nextInt(2), time, "sale " + i);
        int side = random.nextInt(2);
        sides.get(side).add(sale);
        if (side == 0) {
          harness.process(sale, time);
        } else {
          harness.processSecond(sale, time);
        }
        if (i % 70 == 69) {
          harness.rescale(1 + random.nextInt(4));
        }
      }
      List<String> expected = new ArrayList<>();
      for (Sale left : sides.get(0)) {
        for (Sale right : sides.get(1)) {
          long apart = right.cents - left.cents;
          if (left.shop == right.shop && apart >= lower && apart <= upper) {
            expected.add(left.note + right.note);
          }
        }
      }
      assertThat(harness.takeValues().stream().sorted().toList())
          .isNotEmpty()
          .isEqualTo(expected.stream().sorted().toList());
      harness.watermark(40_000);
      assertThat(harness.snapshot().keyed).as("the state that is left").isEmpty();
    }
  }

  /** Neither associative nor commutative. */
  private static Sale inOrder(Sale first, Sale second) {
    return first.withCents(31 * first.cents + second.cents);
  }

  private static Duration millis(long millis) {
    return Duration.ofMillis(millis);
  }

  private static final class Notes extends ProcessJoinFunction<Sale, Sale, String> {
    @Override
    public void processElement(Sale left, Sale right, Context context, Collector<String> out) {
      out.collect(left.note + right.note);
    }
  }
}
