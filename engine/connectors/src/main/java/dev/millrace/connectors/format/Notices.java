package dev.millrace.connectors.format;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells the user of something odd in the input, once for each topic. */
public final class Notices {
  private final Set<String> told = new HashSet<>();
  private final Consumer<String> listener;
  private final Runnable unreadableCounter;

  public Notices(Consumer<String> listener) {
    this(listener, () -> {});
  }

  /** The counter runs for each record or value that is passed over as unreadable. */
  public Notices(Consumer<String> listener, Runnable unreadableCounter) {
    this.listener = listener;
    this.unreadableCounter = unreadableCounter;
  }

  public void countUnreadable() {
    unreadableCounter.run();
  }

  public void once(String topic, Supplier<String> message) {
    if (told.add(topic)) {
      listener.accept(message.get());
    }
  }
}
