package dev.millrace.runtime.stream.plan;

import dev.millrace.api.RefusedException;
import dev.millrace.api.plan.Feed;
import dev.millrace.api.plan.ReadValues;
import dev.millrace.api.plan.Step;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.stream.batch.UserCode;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the state of each step. Without a uid, the name is a digest of what the step is and what it
 * reads, so an edit that could confuse two steps loses their state, which is refused, and never
 * swaps it.
 */
final class StepIds {
  private static final int SAMPLED_VALUES = 16;

  private StepIds() {}

  static Map<Step, String> of(List<Step> steps) {
    Map<Step, String> ids = new HashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    for (Step step : steps) {
      String uid = step.uid();
      String id = uid != null ? uid : derived(step, ids);
      int use = uses.merge(id, 1, Integer::sum);
      if (use > 1 && uid != null) {
        throw new RefusedException(
            "Two operators have the uid '" + uid + "'. Give one of them another.");
      }
      // Twins have the same code, values and input, and so the same state.
      ids.put(step, use == 1 ? id : id + "-" + use);
    }
    return ids;
  }

  private static String derived(Step step, Map<Step, String> ids) {
    StringBuilder identity = new StringBuilder(describe(step, step.operation().identity()));
    for (List<Feed> input : step.inputs()) {
      identity.append('|');
      for (Feed feed : input) {
        identity
            .append(ids.get(feed.step()))
            .append(feed.side())
            .append(describe(step, feed.partitioning()));
      }
    }
    String kind = step.operation().name().toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "-");
    byte[] bytes = identity.toString().getBytes(StandardCharsets.UTF_8);
    return kind + "-" + java.util.UUID.nameUUIDFromBytes(bytes).toString().substring(24);
  }

  /** Looks through the records of the plan, down to the user's functions and values. */
  private static String describe(Step step, @Nullable Object part) {
    if (part == null || part instanceof Enum<?> || part instanceof TypeInformation<?>) {
      return String.valueOf(part);
    }
    if (part instanceof ReadValues read) {
      return sample(step, read.values());
    }
    if (part instanceof Serializable || !part.getClass().isRecord()) {
      return Integer.toString(UserCode.fingerprint(step.name(), part));
    }
    StringBuilder text = new StringBuilder(part.getClass().getSimpleName());
    for (RecordComponent component : part.getClass().getRecordComponents()) {
      try {
        text.append('(').append(describe(step, component.getAccessor().invoke(part))).append(')');
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(component.toString(), e);
      }
    }
    return text.toString();
  }

  /** The first values stand for all, which may be many and need not be Serializable. */
  @SuppressWarnings("unchecked")
  private static String sample(Step step, List<?> values) {
    Serializer<Object> serializer = Serializers.of((TypeInformation<Object>) step.type());
    ByteWriter out = new ByteWriter();
    values.stream().limit(SAMPLED_VALUES).forEach(value -> serializer.write(value, out));
    return step.type() + " " + Arrays.hashCode(out.toArray());
  }
}
