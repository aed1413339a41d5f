package dev.millrace.cli.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class JobSchemaTest {
  private final Set<String> keywords = new HashSet<>();

  /** A keyword that the CRD gains must be taught to SchemaWalk, or check would pass over it. */
  @Test
  void theCrdUsesOnlyKeywordsThatAreChecked() {
    collect(JobSchema.schema().at("/properties/spec"));
    assertThat(keywords)
        .contains("pattern")
        .isSubsetOf(
            """
            type description default properties additionalProperties items required enum pattern
            minimum maximum minLength maxLength minItems maxItems minProperties maxProperties
            x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields x-kubernetes-validations
            """
                .split("\\s+"));
  }

  private void collect(JsonNode schema) {
    schema.properties().stream()
        .map(field -> field.getKey())
        .filter(name -> !(name.equals("anyOf") && schema.has("x-kubernetes-int-or-string")))
        .forEach(keywords::add);
    schema.path("properties").forEach(this::collect);
    for (String inner : new String[] {"items", "additionalProperties"}) {
      if (schema.has(inner)) {
        collect(schema.get(inner));
      }
    }
  }
}
