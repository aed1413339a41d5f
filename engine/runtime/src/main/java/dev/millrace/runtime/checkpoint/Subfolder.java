package dev.millrace.runtime.checkpoint;

import dev.millrace.runtime.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A folder of a storage, as a storage of its own. */
record Subfolder(Storage parent, String folder) implements Storage {
  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    return parent.createIfAbsent(within(path), content);
  }

  @Override
  public byte[] read(String path) throws IOException {
    return parent.read(within(path));
  }

  @Override
  public InputStream open(String path, long offset) throws IOException {
    return parent.open(within(path), offset);
  }

  @Override
  public InputStream open(String path, long offset, long length) throws IOException {
    return parent.open(within(path), offset, length);
  }

  @Override
  public List<String> list(String path) throws IOException {
    return parent.list(within(path));
  }

  @Override
  public void delete(String path) throws IOException {
    parent.delete(within(path));
  }

  @Override
  public String describe(String path) {
    return parent.describe(within(path));
  }

  private String within(String path) {
    return path.isEmpty() ? folder : folder + "/" + path;
  }
}
