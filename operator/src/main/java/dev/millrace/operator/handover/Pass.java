package dev.millrace.operator.handover;

/** What the parts of one decision share. */
abstract class Pass {
  final Situation situation;
  final Goal goal;
  final Report report;
  final Sizes sizes;

  Pass(Observation observed) {
    this.situation = new Situation(observed);
    this.goal = situation.goal;
    this.report = new Report(situation);
    this.sizes = new Sizes(situation, report);
  }

  Pass(Pass shared) {
    this.situation = shared.situation;
    this.goal = shared.goal;
    this.report = shared.report;
    this.sizes = shared.sizes;
  }
}
