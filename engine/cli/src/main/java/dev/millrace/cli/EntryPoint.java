package dev.millrace.cli;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.util.Suggestions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Finds where a user's jar begins. */
final class EntryPoint {
  private EntryPoint() {}

  /** Runs none of the jar's code. Without a class name, takes the one that the jar names. */
  static Method main(String jar, Path file, ClassLoader loader, @Nullable String className) {
    try (JarFile archive = new JarFile(file.toFile())) {
      String name = className != null ? className : declaredMain(archive.getManifest());
      if (name == null) {
        throw new RefusedException(
            jar + " names no main class. Give one with --main-class or spec.java.mainClass.");
      }
      if (archive.getEntry(name.replace('.', '/') + ".class") == null) {
        List<String> classes =
            archive.stream()
                .map(entry -> entry.getName().replace('/', '.'))
                .filter(entry -> entry.endsWith(".class"))
                .map(entry -> entry.substring(0, entry.lastIndexOf('.')))
                .toList();
        String hint = Suggestions.didYouMean(name, classes);
        throw new RefusedException(
            jar
                + " has no class "
                + name
                + "."
                + (hint.isEmpty() ? " Give its full name, with its package." : hint));
      }
      return mainOf(Class.forName(name, false, loader));
    } catch (IOException e) {
      throw new RefusedException(jar + " cannot be read as a jar (" + e.getMessage() + ").", e);
    } catch (ClassNotFoundException | LinkageError e) {
      throw unlinked(jar, e);
    }
  }

  static RefusedException unlinked(String jar, Throwable cause) {
    String mend =
        cause instanceof UnsupportedClassVersionError
            ? "Compile it for Java " + Runtime.version().feature() + "."
            : String.valueOf(cause.getMessage()).matches(".*org.apache.flink.*")
                ? "Change its imports from Flink to dev.millrace.api, and compile it again."
                : "Bundle the libraries that it needs.";
    return new RefusedException(jar + " cannot be loaded: " + cause + ". " + mend, cause);
  }

  private static @Nullable String declaredMain(@Nullable Manifest manifest) {
    if (manifest == null) {
      return null;
    }
    Attributes attributes = manifest.getMainAttributes();
    String program = attributes.getValue("program-class");
    return program != null ? program : attributes.getValue(Attributes.Name.MAIN_CLASS);
  }

  private static Method mainOf(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (method.getName().equals("main")
          && Modifier.isStatic(method.getModifiers())
          && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})) {
        method.setAccessible(true);
        return method;
      }
    }
    throw new RefusedException(
        type.getName()
            + " has no `public static void main(String[])`. Name another class with --main-class.");
  }
}
