package dev.millrace.sql.aggregate.function;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.millrace.runtime.bytes.Bytes;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Joins values that are already JSON text; a null becomes JSON's null. */
final class JsonText {
  private JsonText() {}

  static Bytes array(List<@Nullable Object> values) {
    StringJoiner text = new StringJoiner(",", "[", "]");
    values.forEach(value -> text.add(String.valueOf(value)));
    return Bytes.of(text.toString());
  }

  static Bytes object(Map<String, @Nullable Object> members) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    JsonStringEncoder encoder = JsonStringEncoder.getInstance();
    members.forEach(
        (name, value) -> text.add('"' + new String(encoder.quoteAsString(name)) + "\":" + value));
    return Bytes.of(text.toString());
  }
}
