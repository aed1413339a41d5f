package com.example.fraud;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.testkit.Harness;
import dev.millrace.testkit.Jobs;
import java.util.List;
import org.junit.jupiter.api.Test;

class FraudDetectorTest {
  private final Harness<Payment, Void, String> detector =
      Harness.of(
          TypeInformation.of(Payment.class),
          payments -> payments.keyBy(Payment::card).process(new FraudDetector()));

  @Test
  void aProbeIsRememberedThroughARescale() {
    pay("stolen", 50, 0);
    detector.rescale(3);
    pay("honest", 90_000, 1_000);
    pay("stolen", 90_000, 2_000);
    assertEquals(List.of("stolen paid 50 cents, then 90000"), detector.takeValues());
  }

  @Test
  void aProbeIsForgottenAfterAMinute() {
    pay("card", 50, 0);
    detector.watermark(60_000);
    pay("card", 90_000, 60_000);
    assertEquals(List.of(), detector.takeValues());
  }

  @Test
  void theWholeJobFindsEachFraud() throws Exception {
    assertEquals(
        List.of("card0 paid 50 cents, then 90010", "card1 paid 50 cents, then 90021"),
        Jobs.run(2, () -> FraudJob.main(new String[] {"30"})).stream().sorted().toList());
  }

  private void pay(String card, long cents, long time) {
    detector.process(new Payment(card, cents, time), time);
  }
}
