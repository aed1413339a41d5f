package dev.millrace.cli.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.api.tuple.Tuple2;
import dev.millrace.api.typeinfo.GenericRecordAvroTypeInfo;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.stream.serializer.Serializer;
import dev.millrace.runtime.stream.serializer.Serializers;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;

class AvroTypesTest {
  @Test
  void recordsInTuplesKeepSchemasThatDifferOnlyInALogicalType() {
    Schema millis = timedIn("millis");
    Schema micros = timedIn("micros");
    var ofMillis = pairsOf(millis);
    var ofMicros = pairsOf(micros);
    assertThat(schemaAfterStoring(ofMillis, millis)).isEqualTo(millis);
    assertThat(schemaAfterStoring(ofMicros, micros)).isEqualTo(micros);
  }

  private static Schema timedIn(String unit) {
    return new Schema.Parser()
        .parse(
            """
            {"type": "record", "name": "Visit", "fields": [
              {"name": "at", "type": {"type": "long", "logicalType": "timestamp-%s"}}]}
            """
                .formatted(unit));
  }

  private static Serializer<Tuple2<Integer, GenericRecord>> pairsOf(Schema schema) {
    return Serializers.of(Types.TUPLE(Types.INT, new GenericRecordAvroTypeInfo(schema)));
  }

  private static Schema schemaAfterStoring(
      Serializer<Tuple2<Integer, GenericRecord>> pairs, Schema schema) {
    ByteWriter out = new ByteWriter();
    pairs.write(Tuple2.of(1, new GenericRecordBuilder(schema).set("at", 5L).build()), out);
    return pairs.read(ByteReader.of(out.toArray())).f1.getSchema();
  }
}
