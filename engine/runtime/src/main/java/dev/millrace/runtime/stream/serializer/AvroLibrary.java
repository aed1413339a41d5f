package dev.millrace.runtime.stream.serializer;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Calls the Avro library that a program bundles, which may be of any version. */
final class AvroLibrary {
  private static final Pattern NAMED_TYPE =
      Pattern.compile("\"name\":\"([^\"]+)\",\"type\":\"(?:record|enum|fixed)\"");

  private final ClassLoader loader;
  private final boolean generated;
  private final Object model;
  private final Object encoders;
  private final Object decoders;
  private final Method newEncoder;
  private final Method newDecoder;
  private final Method write;
  private final Method read;
  private final Method deepCopy;

  /** Takes a generated class, or {@code GenericRecord}. */
  AvroLibrary(Class<?> recordClass, boolean generated) {
    this.loader = recordClass.getClassLoader();
    this.generated = generated;
    this.model =
        generated
            ? call(method("specific.SpecificData", "getForClass", Class.class), null, recordClass)
            : call(method("generic.GenericData", "get"), null);
    this.encoders = call(method("io.EncoderFactory", "get"), null);
    this.decoders = call(method("io.DecoderFactory", "get"), null);
    this.newEncoder =
        method(
            "io.EncoderFactory",
            "directBinaryEncoder",
            OutputStream.class,
            type("io.BinaryEncoder"));
    this.newDecoder =
        method("io.DecoderFactory", "binaryDecoder", byte[].class, type("io.BinaryDecoder"));
    this.write = method("io.DatumWriter", "write", Object.class, type("io.Encoder"));
    this.read = method("io.DatumReader", "read", Object.class, type("io.Decoder"));
    this.deepCopy = method("generic.GenericData", "deepCopy", type("Schema"), Object.class);
  }

  Object schemaOf(Class<?> generatedClass) {
    return call(
        method("specific.SpecificData", "getSchema", java.lang.reflect.Type.class),
        model,
        generatedClass);
  }

  /**
   * Since 1.12.2, Avro makes only objects of classes that it is told to trust. These are the ones
   * that a class of the program's own is made of, and never ones that data names.
   */
  void trustClassesOf(Object schema) {
    String validator = "util.ClassSecurityValidator";
    if (loader.getResource("org/apache/avro/util/ClassSecurityValidator.class") == null) {
      return;
    }
    Class<?> predicate = type(validator + "$ClassSecurityPredicate");
    Object builder = call(method(validator, "builder"), null);
    Method add = method(validator + "$Builder", "add", String.class);
    NAMED_TYPE
        .matcher(canonical(schema))
        .results()
        .forEach(name -> call(add, builder, name.group(1)));
    synchronized (predicate) {
      Object both = Array.newInstance(predicate, 2);
      Array.set(both, 0, get(builder, "build"));
      Array.set(both, 1, call(method(validator, "getGlobal"), null));
      call(
          method(validator, "setGlobal", predicate),
          null,
          call(method(validator, "composite", both.getClass()), null, both));
    }
  }

  Object parse(String json) {
    try {
      Object parser = type("Schema$Parser").getConstructor().newInstance();
      return call(method("Schema$Parser", "parse", String.class), parser, json);
    } catch (ReflectiveOperationException e) {
      throw unusable(e);
    }
  }

  /** Without comments, defaults and whatever else does not change the bytes. */
  String canonical(Object schema) {
    return (String)
        call(method("SchemaNormalization", "toParsingForm", type("Schema")), null, schema);
  }

  /** Why data of the stored schema cannot be read with the present one; empty if it can. */
  List<String> conflicts(Object stored, Object present) {
    Class<?> schema = type("Schema");
    Object pair =
        call(
            method("SchemaCompatibility", "checkReaderWriterCompatibility", schema, schema),
            null,
            present,
            stored);
    return ((Collection<?>) get(get(pair, "getResult"), "getIncompatibilities"))
        .stream().map(one -> get(one, "getType") + " (" + get(one, "getMessage") + ")").toList();
  }

  Object writer(Object schema) {
    return call(method(modelName(), "createDatumWriter", type("Schema")), model, schema);
  }

  Object reader(Object stored, Object present) {
    Class<?> schema = type("Schema");
    return call(method(modelName(), "createDatumReader", schema, schema), model, stored, present);
  }

  byte[] encode(Object writer, Object record) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    call(write, writer, record, call(newEncoder, encoders, bytes, null));
    return bytes.toByteArray();
  }

  Object decode(Object reader, byte[] bytes) {
    return call(read, reader, null, call(newDecoder, decoders, bytes, null));
  }

  Object copy(Object schema, Object record) {
    return call(deepCopy, model, schema, record);
  }

  private String modelName() {
    return generated ? "specific.SpecificData" : "generic.GenericData";
  }

  private Class<?> type(String name) {
    try {
      return Class.forName("org.apache.avro." + name, true, loader);
    } catch (ClassNotFoundException e) {
      throw unusable(e);
    }
  }

  private Method method(String owner, String name, Class<?>... parameters) {
    try {
      return type(owner).getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw unusable(e);
    }
  }

  private static Object get(Object owner, String getter) {
    try {
      return call(owner.getClass().getMethod(getter), owner);
    } catch (NoSuchMethodException e) {
      throw unusable(e);
    }
  }

  private static Object call(
      Method method, @Nullable Object target, @Nullable Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw StructSerializer.unchecked(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw unusable(e);
    }
  }

  private static UnstorableException unusable(ReflectiveOperationException cause) {
    return new UnstorableException("needs Avro 1.9 or later in the job's jars (" + cause + ")");
  }
}
