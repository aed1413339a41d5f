package dev.millrace.connectors.avro;

/** Reads one value into the column that it was made for, or steps over it. */
@FunctionalInterface
interface ValueReader {
  void read(AvroInput in, int row);
}
