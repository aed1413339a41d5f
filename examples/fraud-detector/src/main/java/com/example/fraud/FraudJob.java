package com.example.fraud;

import dev.millrace.api.connector.file.FileSink;
import dev.millrace.api.connector.file.Path;
import dev.millrace.api.connector.file.SimpleStringEncoder;
import dev.millrace.api.connector.source.DataGeneratorSource;
import dev.millrace.api.connector.source.RateLimiterStrategy;
import dev.millrace.api.datastream.DataStream;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.typeinfo.TypeInformation;

/**
 * Looks for fraud in generated payments. The arguments, both optional, are how many to generate,
 * and a folder for the alerts, which are otherwise printed.
 */
public final class FraudJob {
  private FraudJob() {}

  public static void main(String[] arguments) throws Exception {
    long payments = arguments.length == 0 ? Long.MAX_VALUE : Long.parseLong(arguments[0]);
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<String> alerts =
        environment
            .fromSource(
                new DataGeneratorSource<>(
                    FraudJob::payment,
                    payments,
                    RateLimiterStrategy.perSecond(200),
                    TypeInformation.of(Payment.class)),
                WatermarkStrategy.<Payment>forMonotonousTimestamps()
                    .withTimestampAssigner((payment, previous) -> payment.time()),
                "payments")
            // One reader keeps each card's payments in order.
            .setParallelism(1)
            .uid("payments")
            .keyBy(Payment::card)
            .process(new FraudDetector())
            .uid("detector");
    if (arguments.length < 2) {
      alerts.print();
    } else {
      alerts
          .sinkTo(
              FileSink.forRowFormat(new Path(arguments[1]), new SimpleStringEncoder<String>())
                  .build())
          .uid("alerts");
    }
    environment.execute("fraud-detector");
  }

  /**
   * Ten cards take turns, and every eleventh payment is a probe that pays off at the card's next
   * turn.
   */
  private static Payment payment(long number) {
    long step = number % 11;
    long cents = step == 0 ? 50 : step == 10 ? 90_000 + number : 1_000 + step;
    return new Payment("card" + number % 10, cents, number * 1000);
  }
}
