package dev.millrace.api.connector.file;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;

/** Writes each record's {@code toString()} as a line. */
public class SimpleStringEncoder<T> implements Encoder<T> {
  private final String charsetName;

  public SimpleStringEncoder() {
    this("UTF-8");
  }

  public SimpleStringEncoder(String charsetName) {
    this.charsetName = Charset.forName(charsetName).name();
  }

  @Override
  public void encode(T element, OutputStream stream) throws IOException {
    stream.write(element.toString().getBytes(charsetName));
    stream.write('\n');
  }
}
