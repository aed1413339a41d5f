package com.example.fraud;

import dev.millrace.api.functions.KeyedProcessFunction;
import dev.millrace.api.functions.OpenContext;
import dev.millrace.api.state.ValueState;
import dev.millrace.api.state.ValueStateDescriptor;
import dev.millrace.api.util.Collector;
import java.io.IOException;

/** Thieves try a card with a tiny payment first: reports a large one within a minute of that. */
public final class FraudDetector extends KeyedProcessFunction<String, Payment, String> {
  private static final long TINY_CENTS = 100;
  private static final long LARGE_CENTS = 50_000;
  private static final long MINUTE = 60_000;

  private transient ValueState<Payment> probe;

  @Override
  public void open(OpenContext context) {
    probe = getRuntimeContext().getState(new ValueStateDescriptor<>("probe", Payment.class));
  }

  @Override
  public void processElement(Payment payment, Context context, Collector<String> out)
      throws IOException {
    Payment earlier = probe.value();
    if (earlier != null) {
      if (payment.cents() >= LARGE_CENTS && payment.time() - earlier.time() <= MINUTE) {
        out.collect(
            payment.card() + " paid " + earlier.cents() + " cents, then " + payment.cents());
      }
      context.timerService().deleteEventTimeTimer(earlier.time() + MINUTE);
      probe.clear();
    }
    if (payment.cents() <= TINY_CENTS) {
      probe.update(payment);
      context.timerService().registerEventTimeTimer(payment.time() + MINUTE);
    }
  }

  /**
   * Forgets a probe that nothing followed, so that state does not grow with the number of cards.
   */
  @Override
  public void onTimer(long time, OnTimerContext context, Collector<String> out) {
    probe.clear();
  }
}
