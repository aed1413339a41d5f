package dev.millrace.connectors.parquet;

/** What is wrong with a file. The reader adds the file's name and the place. */
final class Unreadable extends RuntimeException {
  /** The message is made of whole sentences. */
  Unreadable(String message) {
    super(message);
  }

  static Unreadable damaged(String fault) {
    return new Unreadable("The file is damaged: " + fault + ". Put back a good copy.");
  }
}
