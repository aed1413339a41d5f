package dev.millrace.runtime.logging;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Makes an entry of each line that is written to it. */
final class LoggedLines extends OutputStream {
  private static final int LONGEST_LINE = 64 << 10;

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Consumer<String> log;

  LoggedLines(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void write(int next) {
    boolean startsCharacter = (next & 0xc0) != 0x80;
    if (next == '\n' || (line.size() >= LONGEST_LINE && startsCharacter)) {
      log.accept(line.toString(StandardCharsets.UTF_8));
      line.reset();
    }
    if (next != '\n') {
      line.write(next);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      write(bytes[i]);
    }
  }
}
