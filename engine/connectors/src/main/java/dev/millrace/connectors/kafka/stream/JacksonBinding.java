package dev.millrace.connectors.kafka.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.millrace.api.serialization.JsonBinding;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the Java API's JSON schemas read and write with. */
public final class JacksonBinding implements JsonBinding {
  private final ObjectMapper mapper =
      new ObjectMapper()
          .registerModule(new JavaTimeModule())
          .disable(
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS);

  @Override
  public <T> @Nullable T read(byte[] json, Class<T> type) throws IOException {
    return mapper.readValue(json, type);
  }

  @Override
  public byte[] write(Object value) {
    try {
      return mapper.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }
}
