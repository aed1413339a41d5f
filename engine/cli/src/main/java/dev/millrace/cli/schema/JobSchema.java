package dev.millrace.cli.schema;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a cluster demands of a StreamingJob, read from the generated CRD through a link to crds/.
 */
public final class JobSchema {
  private static final JsonNode CRD = read("crds/streamingjobs.millrace.dev-v1.yml").path("spec");
  private static final JsonNode VERSION = CRD.at("/versions/0");

  private JobSchema() {}

  /** The names of the fields of the object at a pointer such as {@code /spec/java}. */
  public static Set<String> fields(String pointer) {
    return schema().at(pointer.replace("/", "/properties/") + "/properties").properties().stream()
        .map(field -> field.getKey())
        .collect(Collectors.toSet());
  }

  public static List<Violation> check(JsonNode manifest) {
    // A CRD leaves out the fields that all kinds share.
    ObjectNode whole = (ObjectNode) read("resource.yml");
    ObjectNode fields = whole.withObjectProperty("properties");
    fields.set("spec", schema().at("/properties/spec"));
    fields
        .withObjectProperty("apiVersion")
        .putArray("enum")
        .add(CRD.path("group").asText() + "/" + VERSION.path("name").asText());
    SchemaWalk walk = new SchemaWalk();
    walk.check(JsonPointer.empty(), manifest.deepCopy(), whole);
    return walk.violations();
  }

  static JsonNode schema() {
    return VERSION.at("/schema/openAPIV3Schema");
  }

  private static JsonNode read(String resource) {
    try (InputStream in = JobSchema.class.getResourceAsStream(resource)) {
      return new YAMLMapper().readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
