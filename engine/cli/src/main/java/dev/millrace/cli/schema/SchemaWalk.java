package dev.millrace.cli.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.Pattern;
import dev.millrace.runtime.util.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Validates as the API server does, which a JSON Schema library would not: it drops nulls, fills in
 * defaults, refuses unknown fields and then applies the rules.
 */
final class SchemaWalk {
  private static final String INT_OR_STRING = "x-kubernetes-int-or-string";

  private final List<Violation> violations = new ArrayList<>();

  List<Violation> violations() {
    return violations;
  }

  /** Changes the value, as the server would. */
  void check(JsonPointer at, JsonNode value, JsonNode schema) {
    if (!hasType(value, schema)) {
      complain(at, " must be " + typeName(value, schema) + ".");
      return;
    }
    int before = violations.size();
    if (value instanceof ObjectNode object) {
      checkFields(at, object, schema);
      limit(at, value.size(), schema, "Properties", " entries");
    } else if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        check(at.appendIndex(i), value.get(i), schema.path("items"));
      }
      limit(at, value.size(), schema, "Items", " items");
    } else {
      checkPlain(at, value, schema);
    }
    // Rules count on the rest being right.
    if (violations.size() == before) {
      for (JsonNode rule : schema.path("x-kubernetes-validations")) {
        if (!CelRules.holds(rule.path("rule").asText(), value)) {
          complain(at, ": " + rule.path("message").asText() + ".");
        }
      }
    }
  }

  private void checkFields(JsonPointer at, ObjectNode object, JsonNode schema) {
    JsonNode known = schema.path("properties");
    object.properties().removeIf(field -> field.getValue().isNull());
    for (Map.Entry<String, JsonNode> field : known.properties()) {
      if (field.getValue().has("default")) {
        object.putIfAbsent(field.getKey(), field.getValue().get("default").deepCopy());
      }
    }
    for (JsonNode required : schema.path("required")) {
      if (!object.has(required.asText())) {
        complain(at, " needs the field '" + required.asText() + "'.");
      }
    }
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      JsonPointer inner = at.appendProperty(field.getKey());
      JsonNode own =
          known.has(field.getKey())
              ? known.get(field.getKey())
              : schema.path("additionalProperties");
      if (own.isObject()) {
        check(inner, field.getValue(), own);
      } else if (!schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
        String hint =
            Suggestions.didYouMean(
                field.getKey(), known.properties().stream().map(Map.Entry::getKey).toList());
        complain(
            inner, " is no field of a StreamingJob." + (hint.isEmpty() ? " Remove it." : hint));
      }
    }
  }

  private void checkPlain(JsonPointer at, JsonNode value, JsonNode schema) {
    if (schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals)) {
      String allowed =
          schema
              .get("enum")
              .valueStream()
              .map(JsonNode::asText)
              .collect(Collectors.joining(" or "));
      complain(at, " must be " + allowed + ".");
    }
    if (value.isNumber()) {
      limit(at, value.asDouble(), schema, "imum", "");
      return;
    }
    String text = value.asText();
    limit(at, text.codePointCount(0, text.length()), schema, "Length", " characters");
    String pattern = schema.path("pattern").asText();
    if (!Pattern.compile(pattern).matcher(text).find()) {
      complain(at, " must match " + pattern + " " + schema.path("description").asText().strip());
    }
  }

  /** Applies the keywords that are "min" and "max" followed by the suffix. */
  private void limit(JsonPointer at, double amount, JsonNode schema, String suffix, String unit) {
    String verb = unit.isEmpty() ? " must be" : " must have";
    if (amount < schema.path("min" + suffix).asDouble(Double.NEGATIVE_INFINITY)) {
      complain(at, verb + " at least " + bound(schema.get("min" + suffix)) + unit + ".");
    } else if (amount > schema.path("max" + suffix).asDouble(Double.POSITIVE_INFINITY)) {
      complain(at, verb + " at most " + bound(schema.get("max" + suffix)) + unit + ".");
    }
  }

  private static String bound(JsonNode number) {
    return number.decimalValue().stripTrailingZeros().toPlainString();
  }

  private static boolean hasType(JsonNode value, JsonNode schema) {
    boolean whole = value.canConvertToExactIntegral() && value.canConvertToLong();
    return switch (schema.path("type").asText()) {
      case "object" -> value.isObject();
      case "array" -> value.isArray();
      case "string" -> value.isTextual();
      case "boolean" -> value.isBoolean();
      case "integer" -> whole;
      case "number" -> value.isNumber();
      default -> !schema.has(INT_OR_STRING) || whole || value.isTextual();
    };
  }

  private static String typeName(JsonNode value, JsonNode schema) {
    return switch (schema.path("type").asText()) {
      case "object" -> "a set of fields";
      case "array" -> "a list";
      case "string" -> value.isValueNode() ? "a string. Put it in quotes" : "a string";
      case "boolean" -> "true or false";
      case "integer" -> "a whole number";
      case "number" -> "a number";
      default -> "a whole number or a string";
    };
  }

  private void complain(JsonPointer at, String complaint) {
    violations.add(Violation.of(at, complaint.stripTrailing()));
  }
}
