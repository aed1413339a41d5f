package dev.millrace.runtime.stream.serializer;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.stream.serializer.StructHandles.Step;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/** Records, tuples and POJOs: their fields in order of name. */
abstract class StructSerializer extends Serializer<Object> {
  /** Structs that agree in this can share a serializer. */
  record Kind(TypeInformation<?> type, Schema schema) {}

  /** So that the JVM compiles a type's code once, and not for each subtask and state. */
  private static final Map<Kind, WeakReference<StructSerializer>> IN_USE = new WeakHashMap<>();

  private final Kind kind;
  private final Shape shape;
  private final List<Serializer<Object>> fields;

  StructSerializer(Kind kind, Shape shape, List<Serializer<Object>> fields) {
    super(shape.type().isRecord() && fields.stream().allMatch(Serializer::isImmutable));
    this.kind = kind;
    this.shape = shape;
    this.fields = fields;
  }

  static synchronized StructSerializer of(
      TypeInformation<?> type, Shape shape, List<Serializer<Object>> fields) {
    List<String> names = shape.members().stream().map(Shape.Member::name).toList();
    List<Schema> schemas = fields.stream().map(Serializer::schema).toList();
    Kind kind = new Kind(type, new Schema(Schema.STRUCT, names, schemas));
    if (holdsAvro(kind.schema())) {
      return compile(kind, shape, fields);
    }
    WeakReference<StructSerializer> known = IN_USE.get(kind);
    StructSerializer serializer = known == null ? null : known.get();
    if (serializer == null) {
      serializer = compile(kind, shape, fields);
      IN_USE.put(kind, new WeakReference<>(serializer));
    }
    return serializer;
  }

  /** Neither the type nor the stored schema tells an Avro record's defaults and logical types. */
  private static boolean holdsAvro(Schema schema) {
    return schema.kind().equals(Schema.AVRO)
        || schema.children().stream().anyMatch(StructSerializer::holdsAvro);
  }

  private static StructSerializer compile(Kind kind, Shape shape, List<Serializer<Object>> fields) {
    String file = CompiledStruct.class.getSimpleName() + ".class";
    try (InputStream code =
        Objects.requireNonNull(CompiledStruct.class.getResourceAsStream(file))) {
      return (StructSerializer)
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(
                  code.readAllBytes(), StructHandles.of(shape, fields), true)
              .lookupClass()
              .getDeclaredConstructor(Kind.class, Shape.class, List.class)
              .newInstance(kind, shape, fields);
    } catch (IOException | ReflectiveOperationException e) {
      throw new LinkageError(file, e);
    }
  }

  @Override
  public final Schema schema() {
    return kind.schema();
  }

  @Override
  final Reader<Object> evolvedValues(Schema stored, String path) {
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < stored.names().size(); i++) {
      String name = stored.names().get(i);
      Schema schema = stored.children().get(i);
      int member = schema().names().indexOf(name);
      Reader<Object> value =
          member >= 0
              ? fields.get(member).reading(schema, path + "." + name)
              : in -> {
                schema.skip(in);
                return null;
              };
      steps.add(Step.reading(member, value));
    }
    if (!steps.isEmpty() && steps.stream().allMatch(step -> step.member() < 0)) {
      throw new IncompatibleSchemaException(
          path, "has none of its stored fields " + stored.names());
    }
    MethodHandle evolved = StructHandles.builder(shape, ByteReader.class, steps);
    return in -> read(evolved, in);
  }

  private static Object read(MethodHandle reader, ByteReader in) {
    try {
      return (Object) reader.invokeExact(in);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
  }
}
