package com.example.fraud;

import dev.millrace.api.connector.source.DataGeneratorSource;
import dev.millrace.api.connector.source.RateLimiterStrategy;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.typeinfo.TypeInformation;

/** Looks for fraud in generated payments. The argument, if any, says how many to generate. */
public final class FraudJob {
  private FraudJob() {}

  public static void main(String[] arguments) throws Exception {
    long payments = arguments.length == 0 ? Long.MAX_VALUE : Long.parseLong(arguments[0]);
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    environment
        .fromSource(
            new DataGeneratorSource<>(
                FraudJob::payment,
                payments,
                RateLimiterStrategy.perSecond(500),
                TypeInformation.of(Payment.class)),
            WatermarkStrategy.<Payment>forMonotonousTimestamps()
                .withTimestampAssigner((payment, previous) -> payment.time()),
            "payments")
        // One reader keeps each card's payments in order.
        .setParallelism(1)
        .uid("payments")
        .keyBy(Payment::card)
        .process(new FraudDetector())
        .uid("detector")
        .print();
    environment.execute("fraud-detector");
  }

  /** Ten cards take turns, and one in each hundred payments is a probe that pays off. */
  private static Payment payment(long number) {
    long step = number % 100;
    long cents = step == 7 ? 50 : step == 17 ? 90_000 + number : 1_000 + step;
    return new Payment("card" + number % 10, cents, number * 1000);
  }
}
