package dev.millrace.runtime.stream.batch;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Optional;

/** Frees an inner class's instance of an enclosing object that its code never uses. */
final class Closures {
  private static final int GETFIELD = 0xb4;
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int FIELD = 9;
  private static final int METHOD_HANDLE = 15;

  private static final ClassValue<Optional<Field>> UNUSED =
      new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          if (type.getEnclosingClass() == null || type.getModule().isNamed()) {
            return Optional.empty();
          }
          // A class within this one reaches the enclosing object through the same field.
          return Arrays.stream(type.getDeclaredFields())
              .filter(field -> field.isSynthetic() && field.getName().startsWith("this$"))
              .filter(
                  field ->
                      Arrays.stream(type.getNestMembers()).noneMatch(user -> reads(user, field)))
              .filter(Field::trySetAccessible)
              .findAny();
        }
      };

  private Closures() {}

  static void clean(Object object) {
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      Field outer = UNUSED.get(type).orElse(null);
      try {
        if (outer != null) {
          outer.set(object, null);
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError(String.valueOf(outer), e);
      }
    }
  }

  /** Empty if the class was not loaded from one. */
  static byte[] classFile(Class<?> type) {
    try (InputStream file = type.getResourceAsStream("/" + internalName(type) + ".class")) {
      return file == null ? new byte[0] : file.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** May say yes wrongly, for bytes that only look like the instruction, but never no. */
  private static boolean reads(Class<?> user, Field field) {
    byte[] file = classFile(user);
    if (file.length == 0) {
      return true;
    }
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(file))) {
      int constant = findReference(in, field);
      byte[] code = in.readAllBytes();
      for (int at = 0; constant > 0 && at + 2 < code.length; at++) {
        if (code[at] == (byte) GETFIELD
            && code[at + 1] == (byte) (constant >> 8)
            && code[at + 2] == (byte) constant) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a class file's constant pool, and returns the field's index in it, or 0. */
  private static int findReference(DataInputStream in, Field field) throws IOException {
    in.skipNBytes(Long.BYTES);
    int size = in.readUnsignedShort();
    int[] tags = new int[size];
    int[] first = new int[size];
    int[] second = new int[size];
    String[] texts = new String[size];
    for (int i = 1; i < size; i++) {
      tags[i] = in.readUnsignedByte();
      switch (tags[i]) {
        case TEXT -> texts[i] = in.readUTF();
        case LONG, DOUBLE -> {
          in.skipNBytes(Long.BYTES);
          i++;
        }
        case METHOD_HANDLE -> in.skipNBytes(3);
        // Classes, strings, method types, modules and packages hold one index; the rest hold two.
        case 7, 8, 16, 19, 20 -> first[i] = in.readUnsignedShort();
        default -> {
          first[i] = in.readUnsignedShort();
          second[i] = in.readUnsignedShort();
        }
      }
    }
    for (int i = 1; i < size; i++) {
      if (tags[i] == FIELD
          && texts[first[first[i]]].equals(internalName(field.getDeclaringClass()))
          && texts[first[second[i]]].equals(field.getName())) {
        return i;
      }
    }
    return 0;
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
