package dev.millrace.api.serialization;

import dev.millrace.api.MillraceException;
import java.io.IOException;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The engine's JSON library, which the JSON schemas use and this artifact does not carry. */
public interface JsonBinding {
  JsonBinding ENGINE =
      ServiceLoader.load(JsonBinding.class, JsonBinding.class.getClassLoader())
          .findFirst()
          .orElseThrow(
              () ->
                  new MillraceException(
                      "The JSON schemas need the engine. In tests, add millrace-testkit."));

  <T> @Nullable T read(byte[] json, Class<T> type) throws IOException;

  byte[] write(Object value);
}
