package dev.millrace.sql.validate;

import com.google.common.collect.ImmutableList;
import dev.millrace.sql.catalog.CatalogTable;
import dev.millrace.sql.catalog.ResolvedTable;
import dev.millrace.sql.catalog.TableOptions;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.parser.Option;
import dev.millrace.sql.parser.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.hint.HintStrategyTable;
import org.apache.calcite.rel.hint.Hintable;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Turns one validated query into logical nodes. It leaves subqueries and simplification to the
 * planner, and places hints itself, since Calcite would spread them into subqueries and views.
 */
final class Converter extends SqlToRelConverter {
  private static final Config CONFIG =
      config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withHintStrategyTable(HintStrategyTable.builder().errorHandler(Litmus.IGNORE).build())
          .addRelBuilderConfigTransform(
              builder ->
                  builder
                      .withSimplify(false)
                      .withBloat(-1)
                      .withAggregateUnique(true)
                      .withPruneInputOfAggregate(false));

  private final Validator checked;
  private final QueryCompiler statement;
  private final Place place;
  private StateHints hints = StateHints.NONE;

  Converter(
      QueryCompiler statement, Validator checked, Prepare.CatalogReader catalog, Place place) {
    super(null, checked, catalog, statement.cluster(), FunctionTable.convertlets(), CONFIG);
    this.checked = checked;
    this.statement = statement;
    this.place = place;
  }

  /** The result may end with fields that only ORDER BY uses. */
  RelNode convert(SqlNode query, boolean top) {
    return convertQueryRecursive(query, top, null).rel;
  }

  @Override
  protected void convertSelectImpl(Blackboard board, Blackboard measures, SqlSelect select) {
    if (checked.windows.isTableFunction(select)) {
      convertFrom(board, select.getFrom());
      SqlNodeList items = select.getSelectList();
      SqlNode marker = SqlUtil.stripAs(items.get(items.size() - 1));
      RexCall call = (RexCall) board.convertExpression(marker);
      board.setRoot(
          place.of(marker).blame(() -> statement.windows().tableFunction(board.root(), call)),
          true);
      return;
    }
    StateHints outer = hints;
    hints = StateHints.of(select, place);
    super.convertSelectImpl(board, measures, select);
    board.setRoot(finish(board.root(), select), true);
    hints = outer;
  }

  /** Goes down the nodes that the SELECT put above its FROM clause, adding windows and hints. */
  private RelNode finish(RelNode node, SqlSelect select) {
    boolean own = node.getInputs().size() == 1 && !statement.isFromClause(node);
    if (!own || (select.getGroup() == null && !select.hasHints())) {
      return node;
    }
    RelNode input = finish(node.getInput(0), select);
    RelNode result =
        input == node.getInput(0) ? node : node.copy(node.getTraitSet(), List.of(input));
    List<SqlNode> inputs = List.of();
    if (result instanceof Aggregate aggregate && select.getFrom() != null) {
      Place groupBy = place.of(Objects.requireNonNullElse(select.getGroup(), select));
      result = groupBy.blame(() -> statement.windows().groupWindow(aggregate));
      inputs = List.of(select.getFrom());
    }
    return attach(result, hints.forInputs(inputs));
  }

  @Override
  protected void convertFrom(
      Blackboard board, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
    statement.countPart(place);
    super.convertFrom(board, from, fieldNames);
    if (from instanceof SqlJoin join) {
      List<RelHint> own = hints.forInputs(List.of(join.getLeft(), join.getRight()));
      if (!own.isEmpty()) {
        board.setRoot(hintJoin(board.root(), own), false);
      }
    } else if (from != null && from.getKind() == SqlKind.TABLE_REF) {
      for (SqlNode hint : ((SqlCall) from).<SqlNodeList>operand(1)) {
        if (((SqlHint) hint).getName().equalsIgnoreCase("OPTIONS")) {
          board.setRoot(withOptions(board.root(), (SqlHint) hint), true);
        }
      }
    }
    statement.markFromClause(board.root());
  }

  /** Calcite may have put a projection over the join, to drop the keys that it computed. */
  private static RelNode hintJoin(RelNode node, List<RelHint> own) {
    if (node instanceof Project project && project.getInput() instanceof Join join) {
      return project.copy(project.getTraitSet(), List.of(attach(join, own)));
    }
    return attach(node, own);
  }

  private static RelNode attach(RelNode node, List<RelHint> own) {
    return node instanceof Hintable hintable && !own.isEmpty() ? hintable.attachHints(own) : node;
  }

  private RelNode withOptions(RelNode node, SqlHint hint) {
    Place at = place.of(hint.<SqlNode>operand(0));
    if (!(node instanceof TableScan scan)) {
      throw at.refuse(
          "OPTIONS applies to a table, not a view or WITH query. Move it to the table.");
    }
    if (hint.getOptionFormat() != SqlHint.HintOptionFormat.KV_LIST) {
      throw at.refuse("OPTIONS holds no options. Write it like OPTIONS('key' = 'value').");
    }
    SqlNodeList pairs = hint.operand(1);
    List<Option> options = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      options.add(new Option(text(pairs.get(i)), text(pairs.get(i + 1)), at.of(pairs.get(i))));
    }
    CatalogTable table = ResolvedTable.of(scan).table();
    TableOptions hinted = table.tableOptions().overlaidBy(statement.options(options));
    // Calcite takes two scans of one qualified name for the same rows.
    List<String> name = new ArrayList<>(scan.getTable().getQualifiedName());
    name.add(statement.nameForOptions(hinted));
    return LogicalTableScan.create(
        cluster,
        RelOptTableImpl.create(
            catalogReader,
            scan.getRowType(),
            Schemas.table(table.withOptions(hinted), cluster),
            ImmutableList.copyOf(name)),
        List.of());
  }

  private static String text(SqlNode node) {
    return node instanceof SqlLiteral literal ? literal.getValueAs(String.class) : node.toString();
  }
}
