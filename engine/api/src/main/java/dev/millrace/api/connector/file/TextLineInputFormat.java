package dev.millrace.api.connector.file;

import java.io.Serializable;

/** Reads each line of a file as a string, without its line end. */
public final class TextLineInputFormat implements Serializable {
  final String charset;

  public TextLineInputFormat() {
    this("UTF-8");
  }

  public TextLineInputFormat(String charsetName) {
    this.charset = charsetName;
  }
}
