package dev.millrace.runtime.storage;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;

/** Storage that ends with the process, for jobs that were given no state folder. */
public final class MemoryStorage implements Storage {
  private final ConcurrentSkipListMap<String, byte[]> files = new ConcurrentSkipListMap<>();

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    content.writeTo(out);
    return files.putIfAbsent(path, out.toByteArray()) == null;
  }

  @Override
  public byte[] read(String path) throws IOException {
    byte[] content = files.get(path);
    if (content == null) {
      throw new NoSuchFileException(path);
    }
    return content.clone();
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    byte[] content = read(path);
    int start = (int) Math.min(offset, content.length);
    return new ByteArrayInputStream(content, start, content.length - start);
  }

  @Override
  public List<String> list(String folder) {
    String prefix = folder + "/";
    return files.tailMap(prefix).keySet().stream()
        .takeWhile(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()))
        .toList();
  }

  @Override
  public void delete(String path) {
    files.remove(path);
  }

  @Override
  public String describe(String path) {
    return "memory:" + path;
  }
}
