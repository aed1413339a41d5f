package dev.millrace.runtime.storage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.runtime.util.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Small stored files: a line {@code millrace KIND VERSION CRC32C}, then JSON. */
public final class Documents {
  private static final Pattern HEADER = Pattern.compile("millrace (\\S+) (\\d{1,9}) (\\S{8})\n");
  private static final int MAX_HEADER = 64;

  private Documents() {}

  /** Returns false if the path was taken. */
  public static boolean create(Storage storage, String path, String kind, int version, Object value)
      throws IOException {
    byte[] json = Json.write(value);
    String header = "millrace " + kind + " " + version + " " + checksum(json) + "\n";
    return storage.createIfAbsent(
        path,
        out -> {
          out.write(header.getBytes(US_ASCII));
          out.write(json);
        });
  }

  /** Reads a document of at most the given version, or throws {@link DamagedStateException}. */
  public static <T> T read(Storage storage, String path, String kind, int version, Class<T> type)
      throws IOException {
    byte[] file = storage.read(path);
    String name = storage.describe(path);
    Matcher header =
        HEADER.matcher(new String(file, 0, Math.min(file.length, MAX_HEADER), US_ASCII));
    if (!header.lookingAt() || !header.group(1).equals(kind)) {
      throw damaged(name, "it does not begin like a Millrace " + kind);
    }
    if (Integer.parseInt(header.group(2)) > version) {
      throw new DamagedStateException(
          "%s has format version %s, and this Millrace reads up to %s. Use a newer Millrace."
              .formatted(name, header.group(2), version));
    }
    byte[] json = Arrays.copyOfRange(file, header.end(), file.length);
    if (!checksum(json).equals(header.group(3))) {
      throw damaged(name, "its checksum does not match");
    }
    return Json.read(json, type);
  }

  /** The error for a stored file that cannot be used. */
  public static DamagedStateException damaged(String name, String cause) {
    return new DamagedStateException(
        name
            + " is damaged: "
            + cause
            + ". Put back a good copy, or start from an older snapshot with restoreFrom, or with `millrace run --from` and a new state folder"
            + " (output since that snapshot is then published again).");
  }

  private static String checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
