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
import java.util.Objects;
import java.util.stream.Collectors;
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
    Map<List<Object>, List<Step>> places =
        steps.stream().collect(Collectors.groupingBy(StepIds::place));
    for (Step step : steps) {
      String uid = step.uid();
      String id =
          uid != null
              ? uid
              : derived(step, ids, Objects.requireNonNull(places.get(place(step))).size() > 1);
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

  /** Steps of one kind that read the same steps differ only in their functions. */
  private static List<Object> place(Step step) {
    return List.of(
        step.operation().name(),
        step.inputs().stream().flatMap(List::stream).map(Feed::step).toList());
  }

  private static String derived(Step step, Map<Step, String> ids, boolean hasSiblings) {
    StringBuilder identity =
        new StringBuilder(describe(step, step.operation().identity(), hasSiblings));
    for (List<Feed> input : step.inputs()) {
      identity.append('|');
      for (Feed feed : input) {
        identity
            .append(ids.get(feed.step()))
            .append(feed.side())
            .append(describe(step, feed.partitioning(), hasSiblings));
      }
    }
    String kind = step.operation().name().toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "-");
    byte[] bytes = identity.toString().getBytes(StandardCharsets.UTF_8);
    return kind + "-" + java.util.UUID.nameUUIDFromBytes(bytes).toString().substring(24);
  }

  /** Looks through the records of the plan, down to the user's functions and values. */
  private static String describe(Step step, @Nullable Object part, boolean withCode) {
    if (part == null || part instanceof Enum<?> || part instanceof TypeInformation<?>) {
      return String.valueOf(part);
    }
    if (part instanceof ReadValues read) {
      return sample(step, read.values());
    }
    if (part instanceof Serializable || !part.getClass().isRecord()) {
      return UserCode.fingerprint(step.name(), part)
          + (withCode ? UserCode.fingerprintOfUnnamedCode(step.name(), part) : "");
    }
    StringBuilder text = new StringBuilder(part.getClass().getSimpleName());
    for (RecordComponent component : part.getClass().getRecordComponents()) {
      try {
        text.append('(')
            .append(describe(step, component.getAccessor().invoke(part), withCode))
            .append(')');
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
