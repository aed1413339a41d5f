package dev.millrace.sql.parser;

import dev.millrace.api.RefusedException;

/** A refusal that names its place in a script, and shows that line. */
public final class ScriptException extends RefusedException {
  private final transient Place place;
  private final String problem;

  ScriptException(Place place, String problem) {
    super(place + ": " + problem + place.script().excerpt(place.line(), place.column()));
    this.place = place;
    this.problem = problem;
  }

  public Place place() {
    return place;
  }

  /** The cause and the mend, without the place. */
  public String problem() {
    return problem;
  }
}
