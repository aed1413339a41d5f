package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;

/**
 * The serializer of a type that has no parts. The most common ones have classes of their own, which
 * lets the JVM compile them into the code of a record that holds them.
 */
abstract class Scalar<T> extends Serializer<T> {
  private final String name;

  Scalar(String name, boolean immutable) {
    super(immutable);
    this.name = name;
  }

  @Override
  public final Schema schema() {
    return Schema.of(name);
  }

  @Override
  final T copyValue(T value) {
    ByteWriter out = new ByteWriter();
    writeValue(value, out);
    return readValue(ByteReader.of(out.array()));
  }

  static final class OfInteger extends Scalar<Integer> {
    OfInteger() {
      super("Integer", true);
    }

    @Override
    void writeValue(Integer value, ByteWriter out) {
      out.writeVarLong(value);
    }

    @Override
    Integer readValue(ByteReader in) {
      return in.readVarInt();
    }
  }

  static final class OfLong extends Scalar<Long> {
    OfLong() {
      super("Long", true);
    }

    @Override
    void writeValue(Long value, ByteWriter out) {
      out.writeVarLong(value);
    }

    @Override
    Long readValue(ByteReader in) {
      return in.readVarLong();
    }
  }

  static final class OfDouble extends Scalar<Double> {
    OfDouble() {
      super("Double", true);
    }

    @Override
    void writeValue(Double value, ByteWriter out) {
      out.writeLong(Double.doubleToLongBits(value));
    }

    @Override
    Double readValue(ByteReader in) {
      return Double.longBitsToDouble(in.readLong());
    }
  }

  static final class OfString extends Scalar<String> {
    OfString() {
      super("String", true);
    }

    @Override
    void writeValue(String value, ByteWriter out) {
      Texts.write(value, out);
    }

    @Override
    String readValue(ByteReader in) {
      return Texts.read(in);
    }
  }
}
