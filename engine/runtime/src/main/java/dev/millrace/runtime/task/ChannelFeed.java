package dev.millrace.runtime.task;

import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.exchange.Barrier;
import dev.millrace.runtime.exchange.Inbox;
import dev.millrace.runtime.exchange.InputWatermarks;
import dev.millrace.runtime.exchange.Signal;
import dev.millrace.runtime.metrics.SubtaskFigures.InputWatermark;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Feeds a chain from its inbox, combining watermarks and aligning barriers. */
final class ChannelFeed implements Feed {
  private final Inbox inbox;
  private final Chain chain;
  private final InputWatermarks watermarks;
  private int barriers;
  private int ended;

  ChannelFeed(Inbox inbox, Chain chain) {
    this.inbox = inbox;
    this.chain = chain;
    this.watermarks = new InputWatermarks(inbox.channels());
    chain.head().meters().watchInputs(watermarksByInput(inbox.inputs(), watermarks));
  }

  /** Another thread reads these without a lock, and so may see them a moment late. */
  private static Supplier<List<InputWatermark>> watermarksByInput(
      int[] inputs, InputWatermarks watermarks) {
    return () ->
        IntStream.of(inputs)
            .distinct()
            .mapToObj(input -> watermarks.only(channel -> inputs[channel] == input))
            .map(input -> InputWatermark.of(input.combined(), input.isIdle()))
            .toList();
  }

  @Override
  public Result step(long waitNanos) throws IOException, InterruptedException {
    Inbox.Delivery delivery = chain.clock().awaitInput(waitNanos, inbox::poll);
    if (delivery == null) {
      return Result.DRY;
    }
    int channel = delivery.channel().index();
    if (delivery.item() instanceof Batch batch) {
      watermarks.setIdle(channel, false);
      chain.process(delivery.channel().input(), batch);
      return Result.WORKED;
    }
    Signal signal = (Signal) delivery.item();
    switch (signal.kind()) {
      case BARRIER -> {
        return align(Barrier.of(signal));
      }
      case WATERMARK -> watermarks.advance(channel, signal.value());
      case IDLE -> watermarks.setIdle(channel, true);
      case END -> {
        watermarks.advance(channel, Long.MAX_VALUE);
        if (++ended == inbox.channels()) {
          chain.finish();
        }
      }
    }
    chain.advance(watermarks.combined());
    chain.setIdle(watermarks.isIdle());
    return Result.WORKED;
  }

  private Result align(Barrier barrier) throws IOException {
    if (++barriers < inbox.channels()) {
      return Result.WORKED;
    }
    barriers = 0;
    chain.snapshot(barrier, List.of());
    inbox.resume();
    return barrier.stop() ? Result.STOPPED : Result.WORKED;
  }
}
