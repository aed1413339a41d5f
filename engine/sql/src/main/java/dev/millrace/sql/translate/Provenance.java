package dev.millrace.sql.translate;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.sql.plan.StateDeclaration;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * How a state came about, as a snapshot records it after the operator's own schema.
 *
 * @param rows see {@link StateIds#rows}
 * @param retractors the states that will retract rows which this one holds
 */
record Provenance(
    String id,
    String schema,
    String rows,
    List<String> keys,
    List<String> retractions,
    List<Provenance> retractors) {

  /** A schema that no SQL plan wrote gives one that matches nothing. */
  static Provenance parse(String stored) {
    String own = StateDeclaration.ownSchema(stored);
    if (own.length() == stored.length()) {
      return new Provenance("", stored, "", List.of(), List.of(), List.of());
    }
    String rest = stored.substring(own.length() + StateDeclaration.END_OF_OWN_SCHEMA.length());
    return read(ByteReader.of(Base64.getDecoder().decode(rest)), own);
  }

  String toSchema() {
    ByteWriter out = new ByteWriter();
    write(out);
    return schema
        + StateDeclaration.END_OF_OWN_SCHEMA
        + Base64.getEncoder().encodeToString(out.toArray());
  }

  private void write(ByteWriter out) {
    writeTexts(List.of(id, rows), out);
    writeTexts(keys, out);
    writeTexts(retractions, out);
    writeTexts(retractors.stream().map(Provenance::schema).toList(), out);
    retractors.forEach(retractor -> retractor.write(out));
  }

  private static Provenance read(ByteReader in, String schema) {
    List<String> idAndRows = readTexts(in);
    List<String> keys = readTexts(in);
    List<String> retractions = readTexts(in);
    List<Provenance> retractors = new ArrayList<>();
    readTexts(in).forEach(theirs -> retractors.add(read(in, theirs)));
    return new Provenance(
        idAndRows.get(0), schema, idAndRows.get(1), keys, retractions, retractors);
  }

  private static void writeTexts(List<String> texts, ByteWriter out) {
    out.writeVarLong(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      out.writeSized(bytes, 0, bytes.length);
    }
  }

  private static List<String> readTexts(ByteReader in) {
    List<String> texts = new ArrayList<>();
    for (int left = in.readVarInt(); left > 0; left--) {
      texts.add(new String(in.readSized(), StandardCharsets.UTF_8));
    }
    return texts;
  }
}
