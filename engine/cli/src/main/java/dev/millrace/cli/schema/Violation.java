package dev.millrace.cli.schema;

import com.fasterxml.jackson.core.JsonPointer;

/** What Kubernetes would say against one field. It never quotes a value, which may be a secret. */
public record Violation(JsonPointer field, String message) {
  /** The field is named as in {@code spec.env[0].name}, and the complaint follows. */
  static Violation of(JsonPointer field, String complaint) {
    StringBuilder name = new StringBuilder();
    for (JsonPointer rest = field; !rest.matches(); rest = rest.tail()) {
      name.append(
          rest.mayMatchElement()
              ? "[" + rest.getMatchingIndex() + "]"
              : (name.isEmpty() ? "" : ".") + rest.getMatchingProperty());
    }
    return new Violation(field, (name.isEmpty() ? "the manifest" : name) + complaint);
  }
}
