package dev.millrace.api.util;

import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeInformation;
import java.io.Serializable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names a side output. Give it a type, or make it anonymous: {@code new OutputTag<Long>("id") {}}.
 */
public class OutputTag<T> implements Serializable {
  private final String id;
  private final TypeInformation<T> type;

  public OutputTag(String id) {
    this.id = Objects.requireNonNull(id);
    this.type = TypeExtractor.ofArgument(this, OutputTag.class, 0);
  }

  public OutputTag(String id, TypeInformation<T> type) {
    this.id = Objects.requireNonNull(id);
    this.type = type;
  }

  public String getId() {
    return id;
  }

  public TypeInformation<T> getTypeInfo() {
    return type;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof OutputTag<?> that && id.equals(that.id);
  }

  @Override
  public final int hashCode() {
    return id.hashCode();
  }

  /** An anonymous tag would otherwise drag the object that made it into each function's copy. */
  protected final Object writeReplace() {
    return getClass() == OutputTag.class ? this : new OutputTag<>(id, type);
  }

  @Override
  public String toString() {
    return "OutputTag(" + type + ", " + id + ")";
  }
}
