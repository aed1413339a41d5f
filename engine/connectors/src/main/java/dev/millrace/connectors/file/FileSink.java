package dev.millrace.connectors.file;

import dev.millrace.connectors.format.Format;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.table.TableSink;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;

/** Writes hidden files, and renames them once a checkpoint covers them. */
record FileSink(FileTable table, Format.Encoding encoding) implements TableSink, Sink {
  @Override
  public ChangeMode accepts(ChangeMode offered) {
    return offered == ChangeMode.APPEND ? offered : encoding.changeMode();
  }

  @Override
  public String location() {
    return table.root.toString();
  }

  @Override
  public Sink create() {
    if (Files.isRegularFile(table.root)) {
      throw new OptionException(
          "path",
          "Table %s writes into %s, which is a file. Set 'path' to a folder."
              .formatted(table.name, table.root));
    }
    return this;
  }

  @Override
  public SinkWriter createWriter(SinkContext context) {
    return new FileSinkWriter(table, encoding.encoders().get(), context);
  }

  @Override
  public void publish(byte[] piece) {
    FilePiece.decode(piece).publish();
  }

  @Override
  public void discardAbandoned(String lineage, long claim) throws IOException {
    discardAbandoned(table.root, lineage, claim);
  }

  static void discardAbandoned(Path root, String lineage, long claim) throws IOException {
    Files.walkFileTree(
        Files.isSymbolicLink(root) ? root.toRealPath() : root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (PartNames.isStagedBefore(file.getFileName().toString(), lineage, claim)) {
              Files.deleteIfExists(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            // Readers move files, and a volume may have folders that are not ours.
            if (e instanceof NoSuchFileException || e instanceof AccessDeniedException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
  }
}
