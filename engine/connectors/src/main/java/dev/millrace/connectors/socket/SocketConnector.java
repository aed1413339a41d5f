package dev.millrace.connectors.socket;

import dev.millrace.connectors.format.Format;
import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.Source;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the records that a TCP server sends, for first experiments. */
public final class SocketConnector implements TableConnector {
  @Override
  public String name() {
    return "socket";
  }

  @Override
  public TableSource source(TableDefinition table) {
    Options options = new Options(table.options());
    String host = options.required("hostname", "the server's name or address");
    options.required("port", "the port on which the server listens");
    Endpoint endpoint =
        new Endpoint(
            host.strip(),
            (int) options.integer("port", 0, 1, Endpoint.HIGHEST_PORT),
            Bytes.of(new byte[] {(byte) options.integer("byte-delimiter", '\n', 0, 255)}),
            options.integer("max-retries", 0, -1, Long.MAX_VALUE));
    Format format = Format.named(options, "format");
    Format.Decoding decoding = format.decoding(table.columns(), options.under(format.name()));
    options.refuseUnknown();
    return new Reading(endpoint, decoding, table.columns().size());
  }

  @Override
  public TableSink sink(TableDefinition table) {
    throw new OptionException(
        "connector",
        "Table %s cannot be written: the connector 'socket' only reads.".formatted(table.name()));
  }

  private record Reading(Endpoint endpoint, Format.Decoding decoding, int width)
      implements TableSource {
    @Override
    public ChangeMode changeMode() {
      return decoding.changeMode();
    }

    @Override
    public boolean hasDeadLetters() {
      return true;
    }

    @Override
    public Map<String, DataType> metadata() {
      return decoding.metadata().stream().collect(Collectors.toMap(Field::name, Field::type));
    }

    @Override
    public Source create(int[] columns, List<String> metadataKeys) {
      List<String> offered = decoding.metadata().stream().map(Field::name).toList();
      List<Integer> output =
          IntStream.concat(
                  IntStream.of(columns),
                  metadataKeys.stream().mapToInt(key -> width + offered.indexOf(key)))
              .boxed()
              .toList();
      List<Integer> wanted = output.stream().distinct().toList();
      int[] places = output.stream().mapToInt(wanted::indexOf).toArray();
      return new SocketSource(
          endpoint,
          notices ->
              decoding
                  .decoders()
                  .create(wanted.stream().mapToInt(Integer::intValue).toArray(), notices),
          rows -> rows.project(places));
    }
  }
}
