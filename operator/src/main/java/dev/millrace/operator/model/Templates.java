package dev.millrace.operator.model;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Lays one part of a pod's spec over another. */
final class Templates {
  /** Sorts fields, so that their order in a manifest makes no revision. */
  static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();

  /** What tells the items of a list apart, where that is not their name. */
  private static final Map<String, String> KEYS =
      Map.of("volumeMounts", "mountPath", "tolerations", "key", "ports", "containerPort");

  /** Objects of which exactly one field may be set, so that merging two would break them. */
  private static final Set<String> WHOLE =
      Set.of("livenessProbe", "startupProbe", "readinessProbe", "seccompProfile");

  private Templates() {}

  static PodSpec merge(PodSpec base, Object... overlays) {
    ObjectNode pod = JSON.valueToTree(base);
    for (Object overlay : overlays) {
      JsonNode fields = JSON.valueToTree(overlay);
      requireNoEmptyItem(fields, "spec.podTemplate.spec");
      mergeFields(pod, fields);
    }
    try {
      return JSON.convertValue(pod, PodSpec.class);
    } catch (IllegalArgumentException e) {
      String path =
          e.getCause() instanceof JsonMappingException mapping
              ? mapping.getPath().stream()
                  .filter(step -> step.getFieldName() != null)
                  .map(step -> "." + step.getFieldName())
                  .collect(Collectors.joining())
              : "";
      throw new BadPodException(
          "spec.podTemplate.spec%s has the wrong type. See `kubectl explain pod.spec%s`."
              .formatted(path, path),
          false);
    }
  }

  private static void requireNoEmptyItem(JsonNode node, String path) {
    node.forEachEntry((name, value) -> requireNoEmptyItem(value, path + "." + name));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      if (node.get(i).isNull()) {
        throw new BadPodException(path + " has an empty item. Remove its dash.", false);
      }
      requireNoEmptyItem(node.get(i), path);
    }
  }

  private static void mergeFields(ObjectNode base, JsonNode overlay) {
    for (Map.Entry<String, JsonNode> field : overlay.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      JsonNode present = base.get(name);
      if (value.isNull()) {
        continue;
      }
      if (present instanceof ObjectNode object && value.isObject() && !WHOLE.contains(name)) {
        mergeFields(object, value);
      } else if (present instanceof ArrayNode list
          && value.isArray()
          && value.valueStream().allMatch(JsonNode::isObject)) {
        value.forEach(item -> mergeItem(list, name, item));
      } else {
        base.set(name, value.deepCopy());
      }
    }
  }

  private static void mergeItem(ArrayNode list, String field, JsonNode item) {
    String key = KEYS.getOrDefault(field, "name");
    for (int i = 0; item.has(key) && i < list.size(); i++) {
      if (!item.get(key).equals(list.get(i).get(key))) {
        continue;
      }
      if (field.equals("containers")) {
        mergeFields((ObjectNode) list.get(i), item);
        return;
      }
      // A pod may tolerate one key with several values or effects.
      if (!field.equals("tolerations") || list.get(i).has("tolerationSeconds")) {
        list.set(i, item.deepCopy());
        return;
      }
    }
    list.add(item.<JsonNode>deepCopy());
  }
}
