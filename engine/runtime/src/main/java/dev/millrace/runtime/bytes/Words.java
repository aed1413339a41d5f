package dev.millrace.runtime.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers at any offset of a byte array. */
public final class Words {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static long getLong(byte[] array, int offset) {
    return (long) LONG.get(array, offset);
  }

  public static void setLong(byte[] array, int offset, long value) {
    LONG.set(array, offset, value);
  }

  public static int getInt(byte[] array, int offset) {
    return (int) INT.get(array, offset);
  }

  public static void setInt(byte[] array, int offset, int value) {
    INT.set(array, offset, value);
  }
}
