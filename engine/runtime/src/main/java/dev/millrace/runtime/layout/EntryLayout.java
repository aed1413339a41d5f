package dev.millrace.runtime.layout;

import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.util.List;

/**
 * How to read the entries of one operator's state. Snapshots record it for people who look inside
 * them; a restore does not use it.
 */
public record EntryLayout(Part key, List<TableLayout> tables) {
  /** Empty text stands for a state whose entries are not described. */
  public static EntryLayout parse(String text) throws IOException {
    return text.isEmpty()
        ? new EntryLayout(Part.NOTHING, List.of())
        : Json.read(Bytes.of(text).array(), EntryLayout.class);
  }

  public String text() {
    return Bytes.of(Json.write(this)).toString();
  }
}
