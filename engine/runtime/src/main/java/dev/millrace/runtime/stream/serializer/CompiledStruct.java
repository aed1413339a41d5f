package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * A template, of which each struct gets a copy as a class of its own. Its handles are constants
 * there, from which the JVM generates straight code.
 */
final class CompiledStruct extends StructSerializer {
  private static final StructHandles HANDLES = ownHandles();

  CompiledStruct(Kind kind, Shape shape, List<Serializer<Object>> fields) {
    super(kind, shape, fields);
  }

  @Override
  void writeValue(Object value, ByteWriter out) {
    requireExactClass(value);
    try {
      HANDLES.writer().invokeExact(value, out);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  @Override
  Object readValue(ByteReader in) {
    try {
      return (Object) HANDLES.reader().invokeExact(in);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  @Override
  Object copyValue(Object value) {
    requireExactClass(value);
    try {
      return (Object) HANDLES.copier().invokeExact(value);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  private static void requireExactClass(Object value) {
    if (value.getClass() != HANDLES.type()) {
      throw new MillraceException(
          "A %s cannot be stored as a %s without losing its class. Declare the type that the values really have."
              .formatted(value.getClass().getName(), HANDLES.type().getName()));
    }
  }

  private static StructHandles ownHandles() {
    try {
      return MethodHandles.classData(
          MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, StructHandles.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("A struct's handles cannot be read", e);
    }
  }
}
