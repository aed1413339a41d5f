package dev.millrace.connectors.file;

import dev.millrace.api.RefusedException;
import dev.millrace.api.connector.file.BucketAssigner;
import dev.millrace.api.connector.file.Encoder;
import dev.millrace.api.plan.WriteFiles;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.stream.io.Guard;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Java API's file sink. */
public final class WriteFilesTranslation implements Translation<WriteFiles> {
  @Override
  public Class<WriteFiles> operation() {
    return WriteFiles.class;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Node translate(WriteFiles write, StepContext step) {
    Path root = FileTable.path(new Options(Map.of("path", write.path())));
    if (Files.isRegularFile(root)) {
      throw new RefusedException(root + " is a file. Give a folder to write into.");
    }
    Supplier<Encoder<@Nullable Object>> encoders =
        step.copies((Encoder<@Nullable Object>) write.encoder());
    Supplier<BucketAssigner<@Nullable Object, Object>> buckets =
        step.copies((BucketAssigner<@Nullable Object, Object>) write.buckets());
    Sink sink =
        new Sink() {
          @Override
          public SinkWriter createWriter(SinkContext context) {
            Thread.currentThread().setContextClassLoader(step.plan().userClasses());
            return new ObjectFileWriter(
                new StagedFiles(root, write.maxPartBytes(), context),
                encoders.get(),
                buckets.get(),
                (OperatorContext) context,
                new Guard(step.name()));
          }

          @Override
          public void publish(byte[] piece) {
            FilePiece.decode(piece).publish();
          }

          @Override
          public void discardAbandoned(String lineage, long claim) throws IOException {
            FileSink.discardAbandoned(root, lineage, claim);
          }
        };
    // Staged files name their own folder, so any file sink can publish them after an upgrade.
    return new Node.Write(step.name(), step.parallelism(), step.edges(), "files", sink);
  }
}
