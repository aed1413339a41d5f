package dev.millrace.api.windowing.windows;

import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.TypeSerializer;

/** The one window that never ends. */
public final class GlobalWindow extends Window {
  private static final GlobalWindow INSTANCE = new GlobalWindow();

  private GlobalWindow() {}

  public static GlobalWindow get() {
    return INSTANCE;
  }

  @Override
  public long maxTimestamp() {
    return Long.MAX_VALUE;
  }

  @Override
  public String toString() {
    return "GlobalWindow";
  }

  /** What an assigner written for Flink returns from {@code getWindowSerializer}. */
  public static final class Serializer extends TypeSerializer<GlobalWindow> {
    public Serializer() {
      super(TypeInformation.of(GlobalWindow.class));
    }
  }
}
