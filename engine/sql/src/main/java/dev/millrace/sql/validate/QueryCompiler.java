package dev.millrace.sql.validate;

import dev.millrace.runtime.row.Field;
import dev.millrace.sql.catalog.Catalog;
import dev.millrace.sql.catalog.CatalogEntry.View;
import dev.millrace.sql.catalog.Settings;
import dev.millrace.sql.catalog.TableOptions;
import dev.millrace.sql.catalog.TablePath;
import dev.millrace.sql.expression.ExpressionCompiler;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Option;
import dev.millrace.sql.parser.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Validates the queries and expressions of one statement, and makes logical plans of them. */
public final class QueryCompiler {
  /** Views and WITH queries that each use the one before twice would otherwise double each time. */
  private static final int MOST_PARTS = 10_000;

  private final Catalog catalog;
  private final Settings settings;
  private final Map<String, String> environment;
  private final Consumer<String> notices;
  private final RelOptCluster cluster;
  private final WindowPlans windows;
  private final Set<TablePath> expanding = new HashSet<>();
  private final Set<RelNode> fromClauses = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Map<String, String>> hintedOptions = new ArrayList<>();
  private final CalciteSchema schema;
  private final List<Fragment> sources = new ArrayList<>();
  private int parts;

  public QueryCompiler(
      Catalog catalog,
      Settings settings,
      Map<String, String> environment,
      Consumer<String> notices) {
    this.catalog = catalog;
    this.settings = settings;
    this.environment = environment;
    this.notices = notices;
    this.cluster = Clusters.create(settings);
    this.windows = new WindowPlans(new ExpressionCompiler(settings.zone()));
    this.schema = Schemas.of(catalog, cluster, this::expand);
  }

  public Settings settings() {
    return settings;
  }

  /** The plan of a query, with its views expanded. */
  public RelNode plan(Fragment query) {
    return plan(query.parse(), query, schema, catalog.currentDatabase(), true);
  }

  /** The columns of a query. */
  public RelDataType rowType(Fragment query) {
    CalciteCatalogReader reader = Schemas.reader(schema, catalog.currentDatabase());
    return validate(
        query.parse(), query, reader, catalog.currentDatabase(), Validator::getValidatedNodeType);
  }

  /** A scalar expression over the fields of one row of the named table. */
  public RexNode expression(Fragment expression, String table, List<Field> fields) {
    SqlNode item = expression.parse();
    SqlNode select =
        Queries.select(
            new SqlNodeList(List.of(item), item.getParserPosition()),
            new SqlIdentifier(table, item.getParserPosition()));
    CalciteSchema row = Schemas.ofRow(table, fields, cluster);
    RelNode plan = plan(select, expression, row, catalog.currentDatabase(), true);
    if (plan instanceof Project project
        && project.getInput() instanceof TableScan
        && project.getProjects().size() == 1
        && !project.containsOver()) {
      return project.getProjects().get(0);
    }
    throw expression
        .place()
        .refuse("This expression may only read its own row. Move aggregates and OVER to a view.");
  }

  /** The queries planned so far, with the views that they read. The list stays up to date. */
  public List<Fragment> sources() {
    return Collections.unmodifiableList(sources);
  }

  /** Resolves the variables in options. */
  public TableOptions options(List<Option> options) {
    return TableOptions.of(options, environment);
  }

  private RelNode plan(
      SqlNode query, Fragment source, CalciteSchema tables, String database, boolean top) {
    sources.add(source);
    CalciteCatalogReader reader = Schemas.reader(tables, database);
    return validate(
        query,
        source,
        reader,
        database,
        (validator, valid) -> {
          RelNode plan = new Converter(this, validator, reader, source.place()).convert(valid, top);
          List<String> names = validator.getValidatedNodeType(valid).getFieldNames();
          return plan.getRowType().getFieldCount() == names.size()
              ? plan
              : project(plan, IntStream.range(0, names.size()).boxed().toList(), names);
        });
  }

  private <T> T validate(
      SqlNode query,
      Fragment source,
      CalciteCatalogReader reader,
      String database,
      BiFunction<Validator, SqlNode, T> then) {
    UserCalls userCalls = new UserCalls(catalog, settings, database, source.place());
    Validator validator = new Validator(reader, database, source.place(), notices, userCalls);
    try {
      return then.apply(validator, validator.validate(query));
    } catch (CalciteContextException failure) {
      throw ValidationErrors.of(failure, source.place(), validator, catalog, database);
    }
  }

  private RelNode expand(View view) {
    Place place = view.query().place();
    if (!expanding.add(view.path())) {
      throw place.refuse("The view '" + view.path() + "' reads itself. Break the cycle.");
    }
    RelNode plan = plan(view.query().parse(), view.query(), schema, view.database(), false);
    expanding.remove(view.path());

    // The tables under a view may have been altered since it was created.
    List<String> found = plan.getRowType().getFieldNames();
    List<Integer> columns = new ArrayList<>();
    for (int i = 0; i < view.queryColumns().size(); i++) {
      boolean sameWidth = found.size() == view.queryColumns().size();
      int column = sameWidth ? i : found.indexOf(view.queryColumns().get(i));
      RelDataType declared = view.rowType().getFieldList().get(i).getType();
      if (column < 0
          || plan.getRowType().getFieldList().get(column).getType().getSqlTypeName()
              != declared.getSqlTypeName()) {
        throw place.refuse(
            "The column '%s' of the view '%s' is gone or has another type now. Create the view again."
                .formatted(view.queryColumns().get(i), view.path()));
      }
      columns.add(column);
    }
    return project(plan, columns, view.rowType().getFieldNames());
  }

  private static RelNode project(RelNode input, List<Integer> columns, List<String> names) {
    List<RexInputRef> references =
        columns.stream().map(column -> RexInputRef.of(column, input.getRowType())).toList();
    return LogicalProject.create(
        input, List.of(), references, SqlValidatorUtil.uniquify(names, true), Set.of());
  }

  RelOptCluster cluster() {
    return cluster;
  }

  WindowPlans windows() {
    return windows;
  }

  void countPart(Place place) {
    if (++parts > MOST_PARTS) {
      throw place.refuse(
          "With its views and WITH queries written out, the statement has more than %d parts. Split it."
              .formatted(MOST_PARTS));
    }
  }

  void markFromClause(RelNode node) {
    if (fromClauses.add(node)) {
      node.getInputs().forEach(this::markFromClause);
    }
  }

  boolean isFromClause(RelNode node) {
    return fromClauses.contains(node);
  }

  /** Tells differently hinted tables apart without showing their options. */
  String nameForOptions(TableOptions options) {
    if (!hintedOptions.contains(options.values())) {
      hintedOptions.add(options.values());
    }
    return "options " + (hintedOptions.indexOf(options.values()) + 1);
  }
}
