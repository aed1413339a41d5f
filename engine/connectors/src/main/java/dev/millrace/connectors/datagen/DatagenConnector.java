package dev.millrace.connectors.datagen;

import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes up rows: sequences and random values, at a steady rate. */
public final class DatagenConnector implements TableConnector {
  private static final long DEFAULT_ROWS_PER_SECOND = 10_000;

  @Override
  public String name() {
    return "datagen";
  }

  @Override
  public TableSource source(TableDefinition table) {
    Options options = new Options(table.options());
    long rate = options.integer("rows-per-second", DEFAULT_ROWS_PER_SECOND, 1, Long.MAX_VALUE);
    long rows = options.integer("number-of-rows", Stripe.ENDLESS, 0, Long.MAX_VALUE);
    List<Generator> generators = new ArrayList<>();
    for (Field column : table.columns()) {
      Options field = options.under("fields").under(column.name());
      if (field.choice("kind", "random", "random", "sequence").equals("sequence")) {
        Sequence sequence = Sequence.of(column.type(), field);
        rows = Math.min(rows, sequence.length());
        generators.add(sequence);
      } else {
        if (field.text("start") != null || field.text("end") != null) {
          throw field.invalid(
              field.text("start") != null ? "start" : "end",
              "needs '" + field.key("kind") + "' = 'sequence'");
        }
        generators.add(RandomValues.of(column.type(), field));
      }
    }
    options.refuseUnknown();
    long total = rows;
    return (columns, metadataKeys) ->
        new DatagenSource(Arrays.stream(columns).mapToObj(generators::get).toList(), total, rate);
  }

  @Override
  public TableSink sink(TableDefinition table) {
    throw new OptionException(
        "connector",
        "Table %s cannot be written: the connector 'datagen' only makes rows."
            .formatted(table.name()));
  }
}
