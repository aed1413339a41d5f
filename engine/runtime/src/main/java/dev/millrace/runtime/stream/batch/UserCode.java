package dev.millrace.runtime.stream.batch;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Copies users' functions, and reports what they throw. */
public final class UserCode {
  private static final int MAX_FRAMES = 12;
  private static final int MAX_CAUSES = 5;

  private UserCode() {}

  /**
   * Gives each caller a copy of its own of the function as it is now. The bytes never leave this
   * process. Throws {@link RefusedException} if the function holds something that is not
   * serializable.
   */
  @SuppressWarnings({"unchecked", "BanSerializableRead"})
  public static <F> Supplier<F> copies(String operator, F function) {
    List<Class<?>> classes = new ArrayList<>();
    byte[] bytes = serialize(operator, function, classes);
    return () -> {
      Iterator<Class<?>> next = classes.iterator();
      try (ObjectInputStream in =
          new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass description) {
              return next.next();
            }
          }) {
        return (F) in.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw failure(operator, e);
      }
    };
  }

  /** Tells apart instances of one class that were given different values. */
  public static int fingerprint(String operator, Object function) {
    return Bytes.of(serialize(operator, function, new ArrayList<>())).hashCode();
  }

  /**
   * Tells apart lambdas and anonymous classes by the class files that hold them, as their names are
   * only numbers, which an edit can give to other code. Empty if there are none.
   */
  public static String fingerprintOfUnnamedCode(String operator, Object function) {
    List<Class<?>> classes = new ArrayList<>();
    List<Object> written = new ArrayList<>();
    serialize(operator, function, classes, written);
    List<String> hosts =
        written.stream()
            .filter(SerializedLambda.class::isInstance)
            .map(SerializedLambda.class::cast)
            .filter(lambda -> lambda.getImplMethodName().startsWith("lambda$"))
            .map(lambda -> lambda.getCapturingClass().replace('/', '.'))
            .toList();
    return classes.stream()
        .filter(
            type ->
                type.isAnonymousClass() || type.isLocalClass() || hosts.contains(type.getName()))
        .filter(
            type -> !type.getName().startsWith("dev.millrace.api.") && !type.getModule().isNamed())
        .map(type -> " " + Arrays.hashCode(Closures.classFile(type)))
        .collect(Collectors.joining());
  }

  /**
   * Tells apart the values that instances hold, and stays the same when only their code changes.
   */
  public static String digestOfValues(String operator, Object function) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    serialize(operator, function, new ArrayList<>());
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void writeClassDescriptor(ObjectStreamClass type) throws IOException {
            writeUTF(type.getName());
          }
        }) {
      out.writeObject(function);
    } catch (IOException e) {
      throw failure(operator, e);
    }
    return UUID.nameUUIDFromBytes(bytes.toByteArray()).toString().substring(24);
  }

  /**
   * The exception to throw in place of one from user code: the operator, then the user's frames.
   */
  public static RuntimeException failure(String operator, Throwable thrown) {
    if (thrown instanceof MillraceException || thrown instanceof CancellationException) {
      return (RuntimeException) thrown;
    }
    StringBuilder text = new StringBuilder("'" + operator + "' failed: ");
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      text.append(depth == 0 ? "" : "\nCaused by: ").append(cause);
      Arrays.stream(cause.getStackTrace())
          .filter(
              frame ->
                  frame.getModuleName() == null
                      && !frame
                          .getClassName()
                          .matches("dev\\.millrace\\.(api|runtime|sql|connectors|cli)\\..*"))
          .limit(MAX_FRAMES)
          .forEach(frame -> text.append("\n\tat ").append(frame));
    }
    return new MillraceException(text.toString(), thrown);
  }

  private static byte[] serialize(String operator, Object function, List<Class<?>> classes) {
    return serialize(operator, function, classes, new ArrayList<>());
  }

  private static byte[] serialize(
      String operator, Object function, List<Class<?>> classes, List<Object> written) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new RecordingStream(bytes, classes, written)) {
      out.writeObject(function);
    } catch (NotSerializableException e) {
      throw new RefusedException(
          "The function of '%s' cannot be copied to its subtasks: %s is a %s, which is not Serializable. Make it transient and set it in open(), or make the function a static class."
              .formatted(operator, holder(written), e.getMessage()),
          e);
    } catch (IOException e) {
      throw failure(operator, e);
    }
    return bytes.toByteArray();
  }

  /** Names the field that holds the last object, which is the one that could not be written. */
  private static String holder(List<Object> written) {
    Object culprit = written.get(written.size() - 1);
    for (Object owner : written) {
      for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          try {
            if (field.trySetAccessible() && field.get(owner) == culprit) {
              return "the field " + type.getName() + "." + field.getName();
            }
          } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
          }
        }
      }
    }
    return "a value that it holds";
  }

  /** Notes each class, so that the copy needs no class loader, and each object, for the error. */
  private static final class RecordingStream extends ObjectOutputStream {
    private final List<Class<?>> classes;
    private final List<Object> written;

    RecordingStream(ByteArrayOutputStream out, List<Class<?>> classes, List<Object> written)
        throws IOException {
      super(out);
      this.classes = classes;
      this.written = written;
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      classes.add(type);
    }

    @Override
    protected Object replaceObject(Object object) {
      Closures.clean(object);
      written.add(object);
      return object;
    }
  }
}
