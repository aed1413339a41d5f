package dev.millrace.api.types;

/** What a row does to a result. */
public enum RowKind {
  INSERT("+I"),
  UPDATE_BEFORE("-U"),
  UPDATE_AFTER("+U"),
  DELETE("-D");

  private final String symbol;

  RowKind(String symbol) {
    this.symbol = symbol;
  }

  public String shortString() {
    return symbol;
  }

  public byte toByteValue() {
    return (byte) ordinal();
  }

  public static RowKind fromByteValue(byte value) {
    return values()[value];
  }
}
