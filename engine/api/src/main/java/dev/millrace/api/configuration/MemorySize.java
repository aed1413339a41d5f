package dev.millrace.api.configuration;

import java.io.Serializable;

/** A number of bytes. */
public record MemorySize(long getBytes) implements Serializable {
  public static MemorySize ofMebiBytes(long mebibytes) {
    return new MemorySize(Math.multiplyExact(mebibytes, 1L << 20));
  }
}
