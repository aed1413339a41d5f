package dev.millrace.runtime.stream.serializer;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writing, reading and copying the fields of a struct, each as one composed method handle. */
record StructHandles(Class<?> type, MethodHandle writer, MethodHandle reader, MethodHandle copier) {
  private static final MethodHandle WRITE =
      method(Serializer.class, "write", methodType(void.class, Object.class, ByteWriter.class));
  private static final MethodHandle READ =
      method(Serializer.class, "read", methodType(Object.class, ByteReader.class));
  private static final MethodHandle COPY =
      method(Serializer.class, "copy", methodType(Object.class, Object.class));
  private static final MethodHandle READ_STORED =
      method(Serializer.Reader.class, "read", methodType(Object.class, ByteReader.class));

  /** Takes a value from the input, for the member with that index, or for none if it is -1. */
  record Step(int member, MethodHandle value) {
    static Step reading(int member, Serializer.Reader<Object> value) {
      return new Step(member, READ_STORED.bindTo(value));
    }

    Class<?> type() {
      return value.type().returnType();
    }
  }

  static StructHandles of(Shape shape, List<Serializer<Object>> fields) {
    MethodHandle writeAll =
        MethodHandles.empty(methodType(void.class, Object.class, ByteWriter.class));
    List<Step> reads = new ArrayList<>();
    List<Step> copies = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Serializer<Object> field = fields.get(i);
      MethodHandle getter = shape.members().get(i).getter();
      boolean unboxed = Unboxed.covers(getter.type().returnType());
      Class<?> type = unboxed ? getter.type().returnType() : Object.class;
      MethodHandle get = getter.asType(methodType(type, Object.class));
      MethodHandle write = unboxed ? Unboxed.writer(type) : WRITE.bindTo(field);
      writeAll = foldArguments(filterArguments(write, 0, get), writeAll);
      reads.add(new Step(i, unboxed ? Unboxed.reader(type) : READ.bindTo(field)));
      copies.add(
          new Step(i, field.isImmutable() ? get : filterReturnValue(get, COPY.bindTo(field))));
    }
    return new StructHandles(
        shape.type(),
        writeAll,
        builder(shape, ByteReader.class, reads),
        builder(shape, Object.class, copies));
  }

  /** A handle from the input to a new instance, which runs the steps in order. */
  static MethodHandle builder(Shape shape, Class<?> input, List<Step> steps) {
    MethodHandle build =
        shape.type().isRecord()
            ? recordBuilder(shape, input, steps)
            : objectBuilder(shape, input, steps);
    return build.asType(methodType(Object.class, input));
  }

  private static MethodHandle objectBuilder(Shape shape, Class<?> input, List<Step> steps) {
    MethodHandle fill = dropArguments(MethodHandles.identity(Object.class), 1, input);
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      MethodType setting = methodType(void.class, Object.class, step.type());
      MethodHandle setter = step.member < 0 ? null : shape.members().get(step.member).setter();
      // An explicit cast turns a null that was stored from a box into a primitive's zero.
      MethodHandle set =
          setter == null
              ? MethodHandles.empty(setting)
              : MethodHandles.explicitCastArguments(setter, setting);
      fill = foldArguments(fill, filterArguments(set, 1, step.value));
    }
    return foldArguments(fill, shape.constructor().asType(methodType(Object.class)));
  }

  private static MethodHandle recordBuilder(Shape shape, Class<?> input, List<Step> steps) {
    int components = shape.members().size();
    // The arguments are a value from each step, then a null for the components that none gives.
    int[] arguments = IntStream.range(0, components).map(component -> steps.size()).toArray();
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).member >= 0) {
        arguments[shape.members().get(steps.get(i).member).position()] = i;
      }
    }
    MethodType given =
        methodType(Object.class, steps.stream().<Class<?>>map(Step::type).toList())
            .appendParameterTypes(Object.class);
    MethodType taken =
        methodType(
            Object.class,
            Arrays.stream(arguments).<Class<?>>mapToObj(given::parameterType).toList());
    MethodHandle make = MethodHandles.explicitCastArguments(shape.constructor(), taken);
    make = MethodHandles.permuteArguments(make, given, arguments);
    make = MethodHandles.insertArguments(make, steps.size(), new Object[] {null});
    make = filterArguments(make, 0, steps.stream().map(Step::value).toArray(MethodHandle[]::new));
    return MethodHandles.permuteArguments(
        make, methodType(Object.class, input), new int[steps.size()]);
  }

  private static MethodHandle method(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
