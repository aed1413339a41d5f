package dev.millrace.connectors.socket;

import dev.millrace.api.RefusedException;
import dev.millrace.api.eventtime.WatermarkStrategy;
import dev.millrace.api.plan.ReadSocket;
import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.raw.RawFormat;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.stream.batch.ObjectBatch;
import dev.millrace.runtime.stream.io.SourceNodes;
import dev.millrace.runtime.stream.plan.StepContext;
import dev.millrace.runtime.stream.plan.Translation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The Java API's {@code socketTextStream}. */
public final class ReadSocketTranslation implements Translation<ReadSocket> {
  @Override
  public Class<ReadSocket> operation() {
    return ReadSocket.class;
  }

  @Override
  public Node translate(ReadSocket read, StepContext step) {
    if (read.port() < 1 || read.port() > Endpoint.HIGHEST_PORT || read.delimiter().isEmpty()) {
      throw new RefusedException(
          "socketTextStream() needs a port from 1 to 65535, and a delimiter that is not empty.");
    }
    Format.Decoding text =
        new RawFormat()
            .decoding(List.of(new Field("line", DataType.STRING)), new Options(Map.of()));
    Source source =
        new SocketSource(
            new Endpoint(read.host(), read.port(), Bytes.of(read.delimiter()), read.retries()),
            notices -> text.decoders().create(new int[] {0}, notices),
            ReadSocketTranslation::strings);
    return SourceNodes.of(step, source, WatermarkStrategy.noWatermarks(), "a socket");
  }

  private static Batch strings(RowBatch rows) {
    Object[] lines = new Object[rows.size()];
    Arrays.setAll(lines, row -> String.valueOf(rows.column(0).get(row)));
    return new ObjectBatch(lines, null, lines.length);
  }
}
