package dev.millrace.connectors.datagen;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connectors.testing.FakeContext;
import dev.millrace.connectors.testing.RandomRows;
import dev.millrace.connectors.testing.Tables;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.connector.Split;
import dev.millrace.runtime.connector.SplitReader;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.row.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DatagenTest {
  private static final List<Field> ID = Tables.columns("id", DataType.BIGINT);
  private static final String UNPACED = "rows-per-second=" + Long.MAX_VALUE;

  private static Source source(List<Field> columns, String... options) {
    return new DatagenConnector()
        .source(Tables.table(columns, options))
        .create(Tables.all(columns), List.of());
  }

  private static RowBatch firstBatch(Source source) throws IOException {
    SplitReader reader =
        source
            .createReader(FakeContext.ofClaim(1))
            .open(source.createEnumerator(1, null).discover().get(0));
    Batch batch = reader.poll();
    return (RowBatch) requireNonNull(batch);
  }

  @Test
  void aSequenceGivesEachValueOnceThroughAnyRescales() {
    Random random = new Random(3);
    for (int round = 0; round < 300; round++) {
      long total = 1L + random.nextInt(400);
      List<Long> made = new ArrayList<>();
      byte[] snapshot = null;
      List<Split> unfinished = List.of();
      do {
        StripeEnumerator enumerator = new StripeEnumerator(1 + random.nextInt(5), total, snapshot);
        List<Split> splits = new ArrayList<>(enumerator.resume(unfinished));
        splits.addAll(enumerator.discover());
        assertThat(splits).extracting(Split::id).doesNotHaveDuplicates();
        snapshot = enumerator.snapshot();
        unfinished = new ArrayList<>();
        for (Split split : splits) {
          Stripe stripe = Stripe.of(split);
          for (long left = Math.min(random.nextInt(30), stripe.remaining(total));
              left > 0;
              left--) {
            made.add(stripe.next());
            stripe = stripe.advance(1);
          }
          if (stripe.remaining(total) > 0) {
            unfinished.add(new Split(split.id(), stripe.encode()));
          }
        }
      } while (!unfinished.isEmpty());
      assertThat(made.stream().sorted().toList())
          .isEqualTo(LongStream.range(0, total).boxed().toList());
    }
  }

  @Test
  void scalingUpGivesEverySubtaskAnEqualStripe() {
    Split old = new Split("old", new Stripe(10, 1, Stripe.ENDLESS).encode());
    assertThat(new StripeEnumerator(3, 100, null).resume(List.of(old)))
        .map(Stripe::of)
        .containsExactly(
            new Stripe(10, 3, Stripe.ENDLESS),
            new Stripe(11, 3, Stripe.ENDLESS),
            new Stripe(12, 3, Stripe.ENDLESS));
  }

  @Test
  void rowsThatARescaleLeftBehindComeFirst() {
    Split ahead = new Split("ahead", new Stripe(10, 2, Stripe.ENDLESS).encode());
    Split behind = new Split("behind", new Stripe(3, 2, Stripe.ENDLESS).encode());
    assertThat(new StripeEnumerator(1, Stripe.ENDLESS, null).resume(List.of(ahead, behind)))
        .map(Stripe::of)
        .containsExactly(new Stripe(3, 2, 10), new Stripe(10, 1, Stripe.ENDLESS));
  }

  @Test
  void stripesTakeTurnsAtTheWholeSourcesRate() {
    List<Pacer> pacers =
        new Stripe(0, 1, Stripe.ENDLESS).deal(4).stream().map(it -> new Pacer(10, it, 0)).toList();
    List<Long> times = new ArrayList<>();
    for (long millis = 0; millis < 1000; millis++) {
      for (Pacer pacer : pacers) {
        boolean due = pacer.nanosUntilDue(millis * 1_000_000) == 0;
        long rows = pacer.take(100, millis * 1_000_000);
        assertThat(rows).isEqualTo(due ? 1 : 0);
        times.addAll(Collections.nCopies((int) rows, millis));
      }
    }
    assertThat(times).isEqualTo(LongStream.range(0, 10).map(i -> 100 * i).boxed().toList());
    // After a stall of a minute: a second's worth of a quarter of the rate.
    assertThat(pacers.get(0).take(100, 60_000_000_000L)).isEqualTo(3);
  }

  @Test
  void endsWithTheShortestOfSequencesAndRowCount() throws IOException {
    List<Field> columns = Tables.columns("s", DataType.STRING, "d", DataType.decimal(4, 1));
    Source source =
        source(
            columns,
            UNPACED,
            "number-of-rows=5",
            "fields.s.kind=sequence",
            "fields.s.start=-1",
            "fields.s.end=0",
            "fields.d.kind=sequence",
            "fields.d.start=7",
            "fields.d.end=99");
    assertThat(source.isBounded()).isTrue();
    assertThat(Tables.show(columns, firstBatch(source)))
        .containsExactly("+I[-1, 7.0]", "+I[0, 8.0]");
    assertThat(source(ID).isBounded()).isFalse();
  }

  @Test
  void randomValuesKeepTheirLimits() throws IOException {
    List<Field> columns = RandomRows.ALL;
    RowBatch batch =
        firstBatch(
            source(
                columns,
                UNPACED,
                "fields.i.min=-1",
                "fields.i.max=1",
                "fields.i.null-rate=0.3",
                "fields.téxt.length=3",
                "fields.téxt.var-len=true",
                "fields.money.min=1.5",
                "fields.money.max=1.51",
                "fields.ts.max-past=1 s",
                "fields.list.length=1",
                "fields.list.element.element.min=2147483647"));
    Function<String, List<Object>> values =
        name -> {
          Vector vector = batch.column(columns.stream().map(Field::name).toList().indexOf(name));
          return IntStream.range(0, batch.size()).mapToObj(vector::get).toList();
        };
    assertThat(values.apply("i")).containsOnly(-1L, 0L, 1L, null);
    assertThat(values.apply("money")).containsOnly(150L, 151L);
    assertThat(values.apply("téxt")).allMatch(text -> text.toString().matches("[0-9a-f]{1,3}"));
    assertThat(values.apply("ts"))
        .allMatch(time -> (Long) time <= FakeContext.NOW && (Long) time >= FakeContext.NOW - 1000);
    assertThat(values.apply("list"))
        .containsOnly(List.of(Collections.nCopies(3, (long) Integer.MAX_VALUE)));
  }

  @Test
  void refusesOptionsThatDoNotFit() {
    assertThatThrownBy(() -> source(ID, "fields.id.kind=sequence", "fields.id.start=1"))
        .hasMessageContaining("'fields.id.end' is missing");
    assertThatThrownBy(() -> source(ID, "fields.id.min=2", "fields.id.max=1"))
        .hasMessageContaining("'fields.id.max' must be at least 2");
    assertThatThrownBy(() -> source(ID, "fields.idd.max=1"))
        .hasMessageContaining("'fields.id.max'");
    assertThatThrownBy(() -> source(ID, "fields.id.start=1", "fields.id.end=2"))
        .hasMessageContaining("'fields.id.kind' = 'sequence'");
  }
}
