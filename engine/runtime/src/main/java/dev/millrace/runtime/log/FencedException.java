package dev.millrace.runtime.log;

import dev.millrace.api.MillraceException;

/** Someone else has written to the job log: this coordinator must stop. */
public final class FencedException extends MillraceException {
  FencedException(long claim) {
    super("Another process has taken over the job from claim " + claim + ".");
  }
}
