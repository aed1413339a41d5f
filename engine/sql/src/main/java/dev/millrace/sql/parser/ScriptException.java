package dev.millrace.sql.parser;

import dev.millrace.api.RefusedException;

/** A refusal that names its place in a script, and shows that line. */
public final class ScriptException extends RefusedException {
  ScriptException(Place place, String message) {
    super(place + ": " + message + place.script().excerpt(place.line(), place.column()));
  }
}
