package dev.millrace.cli.progress;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.nativ.CLibrary;
import org.jline.nativ.JLineNativeLoader;

/** What a standard stream of this process leads to. They are in the order of their descriptors. */
public enum StandardStream {
  INPUT,
  OUTPUT,
  ERROR;

  private static final int FILE_TYPE = 0xF000;
  private static final int PIPE = 0x1000;
  private static final int DEVICE = 0x2000;

  /** Loads JLine's native library only for a device, which files and pipes are not. */
  public boolean isTerminal() throws IOException {
    if (type() != DEVICE) {
      return false;
    }
    boolean terminal = CLibrary.isatty(ordinal()) == 1;
    // JLine deletes the copy that it has unpacked on exit, which a stop by a signal passes over.
    if (JLineNativeLoader.getNativeLibrarySourceUrl() != null) {
      new File(JLineNativeLoader.getNativeLibraryPath()).delete();
      new File(JLineNativeLoader.getNativeLibraryPath() + ".lck").delete();
    }
    return terminal;
  }

  boolean isPipe() throws IOException {
    return type() == PIPE;
  }

  /** Only for a terminal. One that nobody has sized says zero. */
  int columns() {
    CLibrary.WinSize size = new CLibrary.WinSize();
    CLibrary.ioctl(ordinal(), CLibrary.TIOCGWINSZ, size);
    return size.ws_col > 0 ? size.ws_col : 80;
  }

  private int type() throws IOException {
    return (int) Files.getAttribute(Path.of("/dev/fd/" + ordinal()), "unix:mode") & FILE_TYPE;
  }
}
