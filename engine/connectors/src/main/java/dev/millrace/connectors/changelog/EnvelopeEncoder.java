package dev.millrace.connectors.changelog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.connectors.format.Encoder;
import dev.millrace.connectors.json.JsonEncoder;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.RowBatch;
import java.util.Arrays;

/** Writes a row between two pieces of text, which depend on whether it comes or goes. */
final class EnvelopeEncoder implements Encoder {
  /** Marks the place of the row in a template. */
  private static final String ROW = "ROW";

  private final JsonEncoder json;
  private final byte[][] adding;
  private final byte[][] removing;

  EnvelopeEncoder(JsonEncoder json, String addingTemplate, String removingTemplate) {
    this.json = json;
    this.adding = split(addingTemplate);
    this.removing = split(removingTemplate);
  }

  private static byte[][] split(String template) {
    return Arrays.stream(template.split(ROW)).map(it -> it.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  @Override
  public void encode(RowBatch batch, int row, ByteWriter out) {
    byte[][] around = Change.adds(batch.change(row)) ? adding : removing;
    out.write(around[0]);
    json.encode(batch, row, out);
    out.write(around[1]);
  }
}
