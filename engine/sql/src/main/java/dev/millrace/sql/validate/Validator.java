package dev.millrace.sql.validate;

import dev.millrace.runtime.util.Suggestions;
import dev.millrace.sql.catalog.Hints;
import dev.millrace.sql.function.FunctionTable;
import dev.millrace.sql.parser.Dialect;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.type.Coercion;
import dev.millrace.sql.type.SqlTypes;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.implicit.TypeCoercion;
import org.jspecify.annotations.Nullable;

/** Calcite's validator with Flink's settings and windows. It serves one query. */
final class Validator extends SqlValidatorImpl {
  private static final int MOST_TERMS = 500_000;
  private static final int MOST_GROUPING_SETS = 4_096;
  private static final List<String> HINTS = List.of("OPTIONS", Hints.STATE_TTL, Hints.STATE_NAME);
  private static final Set<SqlKind> UNSUPPORTED =
      Set.of(
          SqlKind.TABLESAMPLE, SqlKind.EXTEND, SqlKind.LAMBDA, SqlKind.CURSOR, SqlKind.NEXT_VALUE);

  final WindowSyntax windows;
  private final String database;
  private final Place place;
  private final UserCalls userCalls;
  private final Consumer<String> notices;
  private final Set<String> columnsSeen = new LinkedHashSet<>();

  private final Set<String> aliases = new HashSet<>();
  private @Nullable SqlNode faulty;
  private int terms;

  Validator(
      SqlValidatorCatalogReader catalog,
      String database,
      Place place,
      Consumer<String> notices,
      UserCalls userCalls) {
    super(
        SqlOperatorTables.chain(SqlOperatorTables.of(WindowMarker.ALL), FunctionTable.operators()),
        catalog,
        SqlTypes.factory(),
        Coercion.configure(Config.DEFAULT)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.LOW)
            .withConformance(Dialect.FLINK));
    this.database = database;
    this.place = place;
    this.userCalls = userCalls;
    this.notices = notices;
    this.windows = new WindowSyntax(place);
  }

  /** The columns and nested fields of all that has been validated, for suggestions. */
  Set<String> columnsSeen() {
    return columnsSeen;
  }

  /** Whether some SELECT gives this name to a column, with AS. */
  boolean isAlias(String name) {
    return aliases.contains(name);
  }

  /** The node that the last complaint was about. */
  @Nullable SqlNode faulty() {
    return faulty;
  }

  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> complaint) {
    faulty = node;
    return super.newValidationError(node, complaint);
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode written, boolean underFrom) {
    if (written == null) {
      return null;
    }
    checkSupported(written);
    SqlNode node = super.performUnconditionalRewrites(userCalls.bind(written), underFrom);
    if (node.getKind() == SqlKind.COLLECTION_TABLE) {
      return windows.tableFunction(((SqlCall) node).operand(0));
    }
    if (node instanceof SqlCall call
        && call.getOperator().getName().equalsIgnoreCase("CURRENT_DATABASE")
        && call.operandCount() == 0) {
      return SqlLiteral.createCharString(database, call.getParserPosition());
    }
    if (written instanceof SqlSelect select) {
      select.getSelectList().stream()
          .filter(item -> item.getKind() == SqlKind.AS)
          .forEach(item -> aliases.add(SqlValidatorUtil.alias(item, 0)));
      windows.expandGroupWindow(select);
    }
    return node instanceof SqlCall call
            && (call.getOperator() instanceof SqlUnresolvedFunction
                || call.getOperator() instanceof WindowMarker)
        ? windows.auxiliary(call)
        : node;
  }

  /** JOIN ... USING asks for this even though coercion is off. */
  @Override
  public TypeCoercion getTypeCoercion() {
    return config().typeCoercionFactory().create(typeFactory, this);
  }

  private void checkSupported(SqlNode node) {
    // The parser repeats x for each WHEN of CASE x, so a short nest of them can be huge.
    if (++terms > MOST_TERMS) {
      throw place.refuse(
          "Written out, the query has more than %d terms. Move inner CASE expressions into a view."
              .formatted(MOST_TERMS));
    }
    if (node.isA(UNSUPPORTED)) {
      throw place.of(node).refuse(node.getKind() + " is not supported. Remove it.");
    }
    if (node instanceof SqlSelect select
        && select.getGroup() != null
        && groupingSets(select.getGroup()) > MOST_GROUPING_SETS) {
      throw place
          .of(select.getGroup().get(0))
          .refuse(
              "This makes more than %d grouping sets. List those that you need in GROUPING SETS."
                  .formatted(MOST_GROUPING_SETS));
    }
    // Otherwise the star of a misspelt COUNT(*) is taken for a column.
    if (node instanceof SqlCall call
        && call.getOperator() instanceof SqlUnresolvedFunction function
        && call.getOperandList().stream()
            .anyMatch(o -> o instanceof SqlIdentifier name && name.isStar())
        && !FunctionTable.names().contains(function.getName().toUpperCase(Locale.ROOT))) {
      throw handleUnresolvedFunction(call, function, List.of(), null);
    }
    if (node instanceof SqlDynamicParam) {
      throw place.of(node).refuse("A script has no parameters. Replace ? with a value.");
    }
    if (node instanceof SqlHint hint && !HINTS.contains(hint.getName().toUpperCase(Locale.ROOT))) {
      notices.accept(
          "%s: The hint %s has no effect.%s"
              .formatted(
                  place.of(hint.<SqlNode>operand(0)),
                  hint.getName(),
                  Suggestions.didYouMean(hint.getName(), HINTS)));
    }
  }

  private static double groupingSets(SqlNode group) {
    if (group instanceof SqlNodeList items) {
      return items.stream().mapToDouble(Validator::groupingSets).reduce(1, (a, b) -> a * b);
    }
    List<SqlNode> parts = group instanceof SqlCall call ? call.getOperandList() : List.of();
    return switch (group.getKind()) {
      case CUBE -> Math.pow(2, parts.size());
      case ROLLUP -> parts.size() + 1;
      case GROUPING_SETS -> parts.stream().mapToDouble(Validator::groupingSets).sum();
      case GROUP_BY_DISTINCT -> groupingSets(new SqlNodeList(parts, group.getParserPosition()));
      default -> 1;
    };
  }

  @Override
  protected void validateNamespace(SqlValidatorNamespace namespace, RelDataType targetRowType) {
    super.validateNamespace(namespace, targetRowType);
    remember(namespace.getRowType());
  }

  private void remember(RelDataType type) {
    if (type.isStruct()) {
      columnsSeen.addAll(type.getFieldNames());
      type.getFieldList().forEach(field -> remember(field.getType()));
    }
  }

  /** A bare NULL keeps the type NULL, which fits any column that it is inserted into. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    if (inferred.equals(unknownType) && SqlUtil.isNullLiteral(node, false)) {
      deriveType(scope, node);
    } else {
      super.inferUnknownTypes(inferred, scope, node);
    }
  }

  @Override
  public CalciteException handleUnresolvedFunction(
      SqlCall call, SqlOperator function, List<RelDataType> types, @Nullable List<String> names) {
    String name = function.getName().toUpperCase(Locale.ROOT);
    if (WindowSyntax.kindOf(call) != null) {
      throw place
          .of(call)
          .refuse(
              "%1$s is a window, not a value. Write FROM TABLE(%1$s(TABLE data, ...))."
                  .formatted(name));
    }
    if (name.equals("SOURCE_WATERMARK")) {
      throw place
          .of(call)
          .refuse(
              "No connector supplies SOURCE_WATERMARK(). Derive the watermark from the column, as"
                  + " in ts - INTERVAL '5' SECOND.");
    }
    if (FunctionTable.names().contains(name)) {
      String arguments =
          types.stream().map(ValidationErrors::typeName).collect(Collectors.joining(", "));
      throw place
          .of(call)
          .refuse(
              "%s cannot take the arguments (%s). Check their number, or CAST them."
                  .formatted(name, arguments));
    }
    String meant = Suggestions.didYouMean(name, FunctionTable.names());
    if (meant.isEmpty()) {
      meant = Suggestions.didYouMean(function.getName(), userCalls.names());
    }
    throw place
        .of(call)
        .refuse(
            "There is no function named '%s'.%s"
                .formatted(
                    function.getName(), meant.isEmpty() ? " SHOW FUNCTIONS lists them." : meant));
  }
}
