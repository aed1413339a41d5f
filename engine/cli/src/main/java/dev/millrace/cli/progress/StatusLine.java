package dev.millrace.cli.progress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/**
 * The last line of the terminal on standard error, which other output passes above. It looks at the
 * terminal only once there is something to show.
 */
public final class StatusLine {
  /** Shows no progress at all. */
  public static final StatusLine NONE = new StatusLine(OutputStream.nullOutputStream());

  private static final String ERASE = "\r\u001b[K";

  private final OutputStream err;
  private volatile boolean sharesOutput;
  private volatile boolean midLine;
  private String shown = "";

  /** Takes the bare stream of standard error. */
  public StatusLine(OutputStream err) {
    this.err = err;
  }

  /** Standard error for everyone else. */
  public OutputStream error() {
    return new Passage(err, true);
  }

  /** Wraps the bare stream of standard output. */
  public OutputStream output(OutputStream out) {
    return new Passage(out, false);
  }

  /** Whether a line can be redrawn. The reader of a pipe may write to the terminal unannounced. */
  boolean open() {
    try {
      if ("dumb".equals(System.getenv("TERM")) || !StandardStream.ERROR.isTerminal()) {
        return false;
      }
      sharesOutput = StandardStream.OUTPUT.isTerminal();
      return !StandardStream.OUTPUT.isPipe();
    } catch (IOException | LinkageError unknown) {
      return false;
    }
  }

  /** Empty text removes the line. */
  synchronized void show(String text) throws IOException {
    if (!midLine && !text.equals(shown)) {
      err.write((ERASE + text).getBytes(UTF_8));
      shown = text;
    }
  }

  /** For a standard error that is no terminal. */
  synchronized void print(String line) throws IOException {
    err.write((line + "\n").getBytes(UTF_8));
  }

  private synchronized void pass(OutputStream to, byte[] bytes, int offset, int length)
      throws IOException {
    String before = shown;
    show("");
    to.write(bytes, offset, length);
    midLine = bytes[offset + length - 1] != '\n';
    show(before);
  }

  private final class Passage extends OutputStream {
    private final OutputStream to;
    private final boolean isError;

    Passage(OutputStream to, boolean isError) {
      this.to = to;
      this.isError = isError;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0 && (isError || sharesOutput)) {
        pass(to, bytes, offset, length);
      } else {
        to.write(bytes, offset, length);
      }
    }
  }
}
