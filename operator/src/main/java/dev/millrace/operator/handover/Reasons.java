package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.Assignment;

/** Why an assignment was made. The job log keeps the word, so a new operator can read it. */
final class Reasons {
  private static final String SEPARATOR = ": ";

  static final String START = "Start";
  static final String RESUME = "Resume";
  static final String RESTORE = "Restore";
  static final String STOP_TO_RESTORE = RESTORE + SEPARATOR + "stop";
  static final String RESCALE = "Rescale";
  static final String UPGRADE = "Upgrade";
  static final String STOP_FIRST = UPGRADE + SEPARATOR + "stop first";
  static final String SUSPEND = "Suspend";
  static final String MOVE = "Move";
  static final String DELETE = "Delete";
  static final String ROLLBACK = "Rollback";

  private Reasons() {}

  /** Carries the failure with it, since the pods that know it are about to go. */
  static String rollback(String failure) {
    return ROLLBACK + SEPARATOR + failure;
  }

  static boolean isRollback(Assignment assignment) {
    return word(assignment.reason()).equals(ROLLBACK);
  }

  static String word(String reason) {
    return reason.split(SEPARATOR, 2)[0];
  }

  static String failure(Assignment rollback) {
    return rollback.reason().substring(ROLLBACK.length() + SEPARATOR.length());
  }

  static Phase phaseOf(String reason) {
    return switch (word(reason)) {
      case RESCALE, SUSPEND -> Phase.RESCALING;
      case UPGRADE, RESTORE -> Phase.UPGRADING;
      case ROLLBACK -> Phase.RECOVERING;
      default -> Phase.PENDING;
    };
  }

  static String describe(Assignment assignment) {
    return describe(assignment.revision(), assignment.parallelism());
  }

  static String describe(String revision, int parallelism) {
    return "revision " + revision + " at parallelism " + parallelism;
  }
}
