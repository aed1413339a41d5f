package dev.millrace.cli;

import java.net.URL;
import java.net.URLClassLoader;

/** Shows a user's jar the JDK and the API alone, so that it may bundle any library. */
final class JarLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  JarLoader(URL jar) {
    super(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    return name.startsWith("dev.millrace.api.")
        ? JarLoader.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }
}
