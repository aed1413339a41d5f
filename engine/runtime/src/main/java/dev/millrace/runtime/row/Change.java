package dev.millrace.runtime.row;

/** What a row does to a result. The kinds are bytes, as a batch holds one for each row. */
public final class Change {
  public static final byte INSERT = 0;
  public static final byte UPDATE_BEFORE = 1;
  public static final byte UPDATE_AFTER = 2;
  public static final byte DELETE = 3;

  private static final String[] SYMBOLS = {"+I", "-U", "+U", "-D"};

  private Change() {}

  public static boolean adds(byte change) {
    return (change & 1) == 0;
  }

  public static String symbol(byte change) {
    return SYMBOLS[change];
  }
}
