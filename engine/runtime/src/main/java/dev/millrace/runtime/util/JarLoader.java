package dev.millrace.runtime.util;

import java.net.URL;
import java.net.URLClassLoader;

/** Shows a user's jar the JDK and the API alone, so that it may bundle any library. */
public final class JarLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  public JarLoader(URL... jars) {
    super(jars, ClassLoader.getPlatformClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith("dev.millrace.api.")
        ? JarLoader.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }
}
