package dev.millrace.sql.translate;

import dev.millrace.runtime.row.Field;
import dev.millrace.sql.basic.RepeatOperator;
import dev.millrace.sql.basic.RowKeyMatcher;
import dev.millrace.sql.basic.RowOperator;
import dev.millrace.sql.basic.UnnestOperator;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.plan.Column;
import dev.millrace.sql.plan.Expressions;
import dev.millrace.sql.plan.PlanContext;
import dev.millrace.sql.plan.PlannedStream;
import dev.millrace.sql.plan.Shape;
import dev.millrace.sql.plan.TimeKind;
import dev.millrace.sql.plan.Translator;
import dev.millrace.sql.rewrite.Rels;
import dev.millrace.sql.rewrite.Repeat;
import dev.millrace.sql.rewrite.Unnest;
import dev.millrace.sql.type.SqlTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.jspecify.annotations.Nullable;

/** Plans the nodes that keep no state. */
final class BasicTranslator implements Translator {
  @Override
  public @Nullable PlannedStream translate(RelNode rel, PlanContext context) {
    List<String> names = rel.getRowType().getFieldNames();
    if (rel instanceof Project project && !project.containsOver()) {
      PlannedStream input = context.translate(project.getInput());
      return context.calculate(input, null, project.getProjects(), names);
    } else if (rel instanceof Filter filter) {
      PlannedStream input = context.translate(filter.getInput());
      return context.calculate(input, filter.getCondition(), Rels.columns(rel), names);
    } else if (rel instanceof Union union) {
      return union(union, context);
    } else if (rel instanceof Unnest unnest) {
      return unnest(unnest, context);
    }
    return rel instanceof Repeat repeat ? repeat(repeat, context) : null;
  }

  private static PlannedStream union(Union union, PlanContext context) {
    List<PlannedStream> inputs = union.getInputs().stream().map(context::translate).toList();
    // One order for all columns, so that (price, 0) and (0, price) stay apart in stored state.
    List<PlannedStream> byTable =
        inputs.stream()
            .sorted(Comparator.comparing(in -> in.lineage().tables().toString()))
            .toList();
    List<Column> columns = new ArrayList<>();
    for (Field field : SqlTypes.fields(union.getRowType())) {
      columns.add(united(field, byTable.stream().map(in -> in.column(columns.size())).toList()));
    }
    return context.add(
        "UnionAll",
        inputs.stream().map(PlannedStream::forward).toList(),
        new Shape(columns, inputs.stream().anyMatch(PlannedStream::updating), List.of()),
        RowOperator::passThrough);
  }

  /** A time attribute or a window column only if it is the same one in every input. */
  private static Column united(Field field, List<Column> parts) {
    Column first = parts.get(0);
    List<String> origins = parts.stream().map(Column::origin).toList();
    return new Column(
        field.name(),
        field.type(),
        origins.stream().allMatch(first.origin()::equals)
            ? first.origin()
            : "(" + String.join(" | ", origins) + ")",
        parts.stream().allMatch(part -> part.time() == first.time()) ? first.time() : TimeKind.NONE,
        parts.stream().allMatch(part -> Objects.equals(part.window(), first.window()))
            ? first.window()
            : null);
  }

  private static PlannedStream unnest(Unnest unnest, PlanContext context) {
    PlannedStream input = context.translate(unnest.getInput());
    int width = input.columns().size();
    Column collection = input.column(width - 1);
    List<Column> columns = new ArrayList<>(input.columns());
    List<Field> fields = SqlTypes.fields(unnest.getRowType());
    for (Field field : fields.subList(width, fields.size())) {
      String origin = "UNNEST(%s)[%d]".formatted(collection.origin(), columns.size() - width + 1);
      columns.add(Column.of(field.name(), field.type(), origin));
    }
    Shape shape = new Shape(columns, input.updating(), List.of());
    UnnestOperator.Spec spec =
        new UnnestOperator.Spec(
            width - 1,
            collection.type(),
            shape.types().subList(width, fields.size()),
            unnest.ordinality(),
            unnest.outer());
    Supplier<RowFilter> condition =
        unnest.condition().isAlwaysTrue()
            ? null
            : context.expressions().filter(unnest.condition(), unnest.getRowType());
    String kind = unnest.outer() ? "LeftUnnest" : "Unnest";
    PlannedStream output =
        context.add(
            kind + "(" + collection.name() + ")",
            List.of(input.forward()),
            shape,
            () -> new UnnestOperator(spec, condition == null ? null : condition.get()));
    String step = kind + " ON " + Expressions.origin(unnest.condition(), columns);
    return new PlannedStream(output.node(), shape, output.lineage().after(step));
  }

  private static PlannedStream repeat(Repeat repeat, PlanContext context) {
    PlannedStream input = context.translate(repeat.getInput());
    int[] values = IntStream.range(0, input.columns().size() - 1).toArray();
    return context.add(
        "Repeat",
        List.of(input.forward()),
        new Shape(input.columns(values), true, List.of()),
        () -> new RepeatOperator(values.length, new RowKeyMatcher(input.types(), values)));
  }
}
