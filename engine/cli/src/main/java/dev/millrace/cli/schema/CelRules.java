package dev.millrace.cli.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import java.util.Map;
import java.util.stream.Collectors;

/** Evaluates the rules that a CRD gives in the Common Expression Language. */
final class CelRules {
  private static final Cel CEL =
      CelFactory.plannerCelBuilder()
          .setOptions(CelOptions.current().enableHeterogeneousNumericComparisons(true).build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addVar("self", SimpleType.DYN)
          .build();

  private CelRules() {}

  /** The value must have the right types, and its defaults filled in. */
  static boolean holds(String rule, JsonNode value) {
    try {
      return Boolean.TRUE.equals(
          CEL.createProgram(CEL.compile(rule).getAst()).eval(Map.of("self", plain(value))));
    } catch (CelValidationException | CelEvaluationException e) {
      throw new IllegalStateException("The CRD's rule cannot be evaluated: " + rule, e);
    }
  }

  private static Object plain(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT ->
          value.properties().stream()
              .collect(Collectors.toMap(Map.Entry::getKey, field -> plain(field.getValue())));
      case ARRAY -> value.valueStream().map(CelRules::plain).toList();
      case BOOLEAN -> value.asBoolean();
      case NUMBER -> value.isIntegralNumber() ? (Object) value.asLong() : (Object) value.asDouble();
      default -> value.asText();
    };
  }
}
