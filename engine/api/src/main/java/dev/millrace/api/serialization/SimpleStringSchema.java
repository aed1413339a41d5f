package dev.millrace.api.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Messages that are text, in UTF-8 unless another character set is given. */
public class SimpleStringSchema
    implements DeserializationSchema<String>, SerializationSchema<String> {
  private final String charsetName;
  private transient @Nullable Charset charset;

  public SimpleStringSchema() {
    this(UTF_8);
  }

  public SimpleStringSchema(Charset charset) {
    this.charsetName = charset.name();
  }

  public Charset getCharset() {
    if (charset == null) {
      charset = Charset.forName(charsetName);
    }
    return charset;
  }

  /** A tombstone has no text, and is skipped. */
  @Override
  public @Nullable String deserialize(byte @Nullable [] message) {
    return message == null ? null : new String(message, getCharset());
  }

  @Override
  public byte[] serialize(String element) {
    return element.getBytes(getCharset());
  }

  @Override
  public TypeInformation<String> getProducedType() {
    return Types.STRING;
  }
}
