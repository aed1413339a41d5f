package dev.millrace.runtime.util;

import dev.millrace.api.RefusedException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * Shows users' jars the JDK, the API, the connector interfaces the logging facade and Kafka's
 * client (whose classes the API names), but none of the engine's other libraries, so that they may
 * bundle any version of those.
 */
public final class JarLoader extends URLClassLoader {
  private static final List<String> SHARED =
      List.of(
          "dev.millrace.api.",
          "dev.millrace.runtime.",
          "dev.millrace.connectors.",
          "org.slf4j.",
          "org.apache.kafka.");

  static {
    registerAsParallelCapable();
  }

  public JarLoader(List<Path> jars) {
    super(
        jars.stream().map(JarLoader::url).toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  /** The engine's providers of a service, then those in the jars of the program being planned. */
  public static <S> List<S> services(Class<S> service) {
    List<S> providers = new ArrayList<>();
    ServiceLoader.load(service, JarLoader.class.getClassLoader()).forEach(providers::add);
    if (Thread.currentThread().getContextClassLoader() instanceof JarLoader jars) {
      try {
        ServiceLoader.load(service, jars).forEach(providers::add);
      } catch (ServiceConfigurationError | LinkageError e) {
        throw new RefusedException(
            "A %s in the job's jars cannot be loaded: %s. Build it for this version of Millrace, and bundle its libraries."
                .formatted(service.getSimpleName(), e.getMessage()),
            e);
      }
    }
    return providers;
  }

  /** Does the work with this as the thread's context class loader. */
  public <T> T inContext(Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader former = thread.getContextClassLoader();
    thread.setContextClassLoader(this);
    try {
      return work.get();
    } finally {
      thread.setContextClassLoader(former);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (SHARED.stream().anyMatch(name::startsWith)) {
      try {
        return JarLoader.class.getClassLoader().loadClass(name);
      } catch (ClassNotFoundException e) {
        // Bridges to the logging facade put classes of their own in its packages.
        return super.loadClass(name, resolve);
      }
    }
    return super.loadClass(name, resolve);
  }

  private static URL url(Path jar) {
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
