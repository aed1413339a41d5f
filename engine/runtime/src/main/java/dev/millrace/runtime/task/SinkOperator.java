package dev.millrace.runtime.task;

import dev.millrace.api.MillraceException;
import dev.millrace.runtime.checkpoint.Piece;
import dev.millrace.runtime.connector.SinkContext;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.dataflow.Operator;
import dev.millrace.runtime.dataflow.OperatorContext;
import dev.millrace.runtime.graph.Node;
import dev.millrace.runtime.protocol.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs a sink's writer at the end of a chain. */
final class SinkOperator implements Operator {
  private final Node.Write node;
  private final SinkContext sinkContext;
  private SinkWriter writer;

  SinkOperator(Node.Write node, SinkContext sinkContext) {
    this.node = node;
    this.sinkContext = sinkContext;
  }

  @Override
  public void open(OperatorContext context) {
    try {
      writer = node.sink().createWriter(sinkContext);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void process(int input, Batch batch) {
    try {
      writer.write(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Piece> stage(boolean last) throws IOException {
    // A PrintStream hides its failures, and a snapshot must not pass over rows that nobody saw.
    if (sinkContext.standardOutput().checkError()) {
      throw new MillraceException(Failure.CLOSED_OUTPUT);
    }
    return (last ? writer.stageLast() : writer.stage())
        .stream().map(content -> new Piece(node.id(), sinkContext.subtask(), content)).toList();
  }

  @Override
  public void close() {
    try {
      writer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
