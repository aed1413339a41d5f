package dev.millrace.operator.handover;

import dev.millrace.operator.resource.Phase;
import dev.millrace.runtime.control.Assignment;

/** Why an assignment was made. The job log keeps the word, so a new operator can read it. */
final class Reasons {
  static final String START = "Start";
  static final String RESUME = "Resume";
  static final String RESCALE = "Rescale";
  static final String UPGRADE = "Upgrade";
  static final String SUSPEND = "Suspend";
  static final String DELETE = "Delete";
  static final String ROLLBACK = "Rollback";

  private static final String SEPARATOR = ": ";

  private Reasons() {}

  /** Carries the failure with it, since the pods that know it are about to go. */
  static String rollback(String failure) {
    return ROLLBACK + SEPARATOR + Report.shorten(failure);
  }

  static boolean isRollback(Assignment assignment) {
    return word(assignment).equals(ROLLBACK);
  }

  static String word(Assignment assignment) {
    return assignment.reason().split(SEPARATOR, 2)[0];
  }

  static String failure(Assignment rollback) {
    return rollback.reason().substring(ROLLBACK.length() + SEPARATOR.length());
  }

  static Phase phaseOf(Assignment assignment) {
    return phaseOf(word(assignment));
  }

  static Phase phaseOf(String reason) {
    return switch (reason) {
      case RESCALE, SUSPEND -> Phase.RESCALING;
      case UPGRADE -> Phase.UPGRADING;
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
