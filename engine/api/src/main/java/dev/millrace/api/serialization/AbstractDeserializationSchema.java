package dev.millrace.api.serialization;

import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeHint;
import dev.millrace.api.typeinfo.TypeInformation;

/** A schema that knows its type, so that a subclass only has to read messages. */
public abstract class AbstractDeserializationSchema<T> implements DeserializationSchema<T> {
  private final TypeInformation<T> type;

  /** Takes the type from the subclass's declaration. */
  protected AbstractDeserializationSchema() {
    type = TypeExtractor.ofArgument(this, AbstractDeserializationSchema.class, 0);
  }

  protected AbstractDeserializationSchema(Class<T> type) {
    this(TypeInformation.of(type));
  }

  protected AbstractDeserializationSchema(TypeHint<T> hint) {
    this(TypeInformation.of(hint));
  }

  protected AbstractDeserializationSchema(TypeInformation<T> type) {
    this.type = type;
  }

  @Override
  public TypeInformation<T> getProducedType() {
    return type;
  }
}
