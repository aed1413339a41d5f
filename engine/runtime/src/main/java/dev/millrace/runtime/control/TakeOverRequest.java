package dev.millrace.runtime.control;

import java.util.Objects;

/** Takes storage from its owner. The log remembers the nonce, so that two never take turns. */
public record TakeOverRequest(String nonce) {
  public TakeOverRequest {
    Objects.requireNonNull(nonce);
  }
}
