package dev.millrace.sql.script;

import dev.millrace.api.RefusedException;
import dev.millrace.runtime.bytes.Bytes;
import dev.millrace.runtime.connector.Sink;
import dev.millrace.runtime.connector.SinkWriter;
import dev.millrace.runtime.dataflow.Batch;
import dev.millrace.runtime.row.Change;
import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.RowBatch;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.TableConnector;
import dev.millrace.runtime.table.TableDefinition;
import dev.millrace.runtime.table.TableSink;
import dev.millrace.runtime.table.TableSource;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.expression.Projection;
import dev.millrace.sql.type.SqlTypes;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Prints the changes of a bare SELECT as they come, in a frame whose first column is their kind.
 */
public final class ResultConnector implements TableConnector {
  static final String NAME = "select-result";

  private static final String NULL = "<NULL>";
  private static final int TEXT_WIDTH = 30;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public TableSource source(TableDefinition table) {
    throw new RefusedException("The connector '" + NAME + "' cannot be read. Choose another.");
  }

  @Override
  public TableSink sink(TableDefinition table) {
    List<Field> columns = table.columns();
    Tableau frame =
        new Tableau(
            Stream.concat(Stream.of("op"), columns.stream().map(Field::name)).toList(),
            IntStream.concat(
                    IntStream.of(0),
                    columns.stream().mapToInt(c -> Math.max(NULL.length(), width(c.type()))))
                .toArray());
    Supplier<Projection> texts = texts(table);
    return new TableSink() {
      @Override
      public ChangeMode accepts(ChangeMode offered) {
        return offered == ChangeMode.APPEND ? offered : ChangeMode.RETRACT;
      }

      @Override
      public Sink create() {
        return context ->
            context.standardOutput() instanceof RowScreen screen
                ? new Shower(texts.get(), columns, screen)
                : new Printer(frame, texts.get(), columns, context.standardOutput());
      }
    };
  }

  /** Casts to STRING whatever is not held as bytes already. */
  private static Supplier<Projection> texts(TableDefinition table) {
    RexBuilder rex = SqlTypes.rexBuilder();
    RelDataType row = SqlTypes.toCalcite(DataType.row(table.columns()).withNullable(false));
    List<RexNode> texts = new ArrayList<>(rex.identityProjects(row));
    for (int i = 0; i < texts.size(); i++) {
      if (table.columns().get(i).type().layout() != Layout.BYTES) {
        texts.set(i, rex.makeCast(SqlTypes.toCalcite(DataType.STRING), texts.get(i)));
      }
    }
    return new ExpressionCompiler(table.zone()).projection(texts, row);
  }

  /** The widest text of a type, since the frame is drawn before the rows are known. */
  private static int width(DataType type) {
    int fraction = type.precision() == 0 ? 0 : 1 + (type.precision() + 2) / 3 * 3;
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT -> 6;
      case INT -> 11;
      case BIGINT -> 20;
      case DECIMAL -> type.precision() + 2;
      case DATE -> 10;
      case TIME -> 8 + fraction;
      case TIMESTAMP, TIMESTAMP_LTZ -> 19 + fraction;
      default -> TEXT_WIDTH;
    };
  }

  private record Shower(Projection texts, List<Field> columns, RowScreen screen)
      implements SinkWriter {
    Shower {
      screen.columns(columns.stream().map(Field::name).toList());
    }

    @Override
    public void write(Batch batch) {
      RowBatch rows = texts.apply((RowBatch) batch);
      for (int row = 0; row < rows.size(); row++) {
        screen.change(rows.change(row), Printer.cells(rows, row, columns));
      }
    }

    @Override
    public List<byte[]> stage() {
      return List.of();
    }
  }

  private static final class Printer implements SinkWriter {
    private final Tableau frame;
    private final Projection texts;
    private final List<Field> columns;
    private final PrintStream out;
    private long printed;
    private boolean atBarrier;

    Printer(Tableau frame, Projection texts, List<Field> columns, PrintStream out) {
      this.frame = frame;
      this.texts = texts;
      this.columns = columns;
      this.out = out;
    }

    @Override
    public void write(Batch batch) {
      RowBatch rows = texts.apply((RowBatch) batch);
      StringBuilder lines = new StringBuilder();
      for (int row = 0; row < rows.size(); row++) {
        List<String> cells = new ArrayList<>(List.of(Change.symbol(rows.change(row))));
        cells.addAll(cells(rows, row, columns));
        lines.append(printed++ == 0 ? frame.head() : "").append(frame.row(cells));
      }
      atBarrier = false;
      print(lines.toString());
    }

    @Override
    public List<byte[]> stage() {
      atBarrier = true;
      return List.of();
    }

    /** A job that failed between barriers has no result to sum up. */
    @Override
    public void close() {
      if (atBarrier) {
        print(printed == 0 ? Tableau.EMPTY : frame.foot(printed));
      }
    }

    private void print(String text) {
      out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
      out.flush();
    }

    static List<String> cells(RowBatch rows, int row, List<Field> columns) {
      return IntStream.range(0, columns.size())
          .mapToObj(i -> cell(rows.column(i).get(row), columns.get(i).type()))
          .toList();
    }

    private static String cell(@Nullable Object value, DataType type) {
      if (value == null) {
        return NULL;
      }
      return switch (type.kind()) {
        case BINARY, VARBINARY -> "x'" + HexFormat.of().formatHex(((Bytes) value).toArray()) + "'";
        default -> value.toString();
      };
    }
  }
}
