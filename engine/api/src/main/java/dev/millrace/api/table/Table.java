package dev.millrace.api.table;

import dev.millrace.api.RefusedException;
import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Expressions;
import dev.millrace.api.table.expressions.Scope;
import dev.millrace.api.table.expressions.SqlText;
import dev.millrace.api.table.windows.GroupWindow;
import dev.millrace.api.table.windows.OverWindow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A query. Each method returns a new one, and refuses at once what is not valid. */
public final class Table {
  private final TableEnvironment environment;
  private final SqlSession.Query query;

  /** Whether the query ends in an ORDER BY or OFFSET that a later fetch() continues. */
  private final boolean open;

  Table(TableEnvironment environment, SqlSession.Query query) {
    this(environment, query, false);
  }

  private Table(TableEnvironment environment, SqlSession.Query query, boolean open) {
    this.environment = environment;
    this.query = query;
    this.open = open;
  }

  public ResolvedSchema getResolvedSchema() {
    return query.schema();
  }

  public void printSchema() {
    System.out.println(query.schema());
  }

  public String explain() {
    return environment.explainSql(sql());
  }

  public void printExplain() {
    System.out.println(explain());
  }

  public Table select(Expression... columns) {
    return select(scope(), List.of(columns), "");
  }

  /** Renames the first columns. */
  public Table as(String first, String... more) {
    if (more.length >= names().size()) {
      throw new RefusedException(
          "as() has more names than the table has columns " + names() + ". Remove some.");
    }
    List<String> renamed = new ArrayList<>(List.of(first));
    renamed.addAll(List.of(more));
    renamed.addAll(names().subList(renamed.size(), names().size()));
    return renamed(renamed);
  }

  public Table filter(Expression condition) {
    return next("SELECT * FROM " + nested() + "\nWHERE " + condition.toSql(scope()));
  }

  public Table where(Expression condition) {
    return filter(condition);
  }

  /** Replaces each row by the fields of what a scalar function gives for it. */
  public Table map(Expression call) {
    Table mapped = select(ApiExpression.from(call).as("f0"));
    List<DataTypes.Field> fields = mapped.getResolvedSchema().getColumnDataTypes().get(0).fields();
    return fields.isEmpty()
        ? mapped
        : mapped.select(
            fields.stream()
                .map(field -> Expressions.$("f0").get(field.name()).as(field.name()))
                .toArray(Expression[]::new));
  }

  /** Replaces each row by those that a table function gives for it. */
  public Table flatMap(Expression call) {
    return next("SELECT `$right`.* FROM " + nested() + " AS `$left`,\n" + lateral(call));
  }

  public Table addColumns(Expression... added) {
    List<Expression> all = columns();
    all.addAll(List.of(added));
    return select(scope(), all, "");
  }

  public Table addOrReplaceColumns(Expression... added) {
    List<Expression> all = columns();
    List<String> names = new ArrayList<>(names());
    for (Expression column : added) {
      String name =
          ApiExpression.from(column).names().stream().findFirst().orElse("_c" + all.size());
      if (names.contains(name)) {
        all.set(names.indexOf(name), column);
      } else {
        all.add(column);
        names.add(name);
      }
    }
    return select(scope(), all, "");
  }

  /** Takes expressions such as {@code $("old").as("new")}. */
  public Table renameColumns(Expression... renamings) {
    List<String> quoted = names().stream().map(SqlText::name).toList();
    List<Expression> all = columns();
    for (Expression renaming : renamings) {
      int index = quoted.indexOf(renaming.toSql(scope()));
      if (index < 0) {
        throw new RefusedException(
            "renameColumns() takes columns of " + names() + ". Write $(\"old\").as(\"new\").");
      }
      all.set(index, renaming);
    }
    return select(scope(), all, "");
  }

  public Table dropColumns(Expression... dropped) {
    List<String> kept = new ArrayList<>(names());
    for (Expression column : dropped) {
      String name = ApiExpression.from(column).columnName();
      if (!names().contains(name)) {
        throw new RefusedException(
            "There is no column '" + name + "' to drop. Choose from " + names() + ".");
      }
      kept.remove(name);
    }
    return select(kept.stream().map(Expressions::$).toArray(Expression[]::new));
  }

  public Table distinct() {
    return next("SELECT DISTINCT * FROM " + nested());
  }

  public GroupedTable groupBy(Expression... keys) {
    return new GroupedTable(this, null, keys);
  }

  public GroupWindowedTable window(GroupWindow window) {
    return new GroupWindowedTable(this, window);
  }

  public OverWindowedTable window(OverWindow... windows) {
    return new OverWindowedTable(this, List.of(windows));
  }

  /** The condition follows in {@link #where}. In all joins, the two sides' names must differ. */
  public Table join(Table right) {
    return join(right, Expressions.lit(true));
  }

  public Table join(Table right, Expression condition) {
    return join("JOIN", right, condition);
  }

  public Table leftOuterJoin(Table right, Expression condition) {
    return join("LEFT JOIN", right, condition);
  }

  public Table rightOuterJoin(Table right, Expression condition) {
    return join("RIGHT JOIN", right, condition);
  }

  public Table fullOuterJoin(Table right, Expression condition) {
    return join("FULL JOIN", right, condition);
  }

  /** Joins each row with the rows that a table function gives for it. */
  public Table joinLateral(Expression call) {
    return next("SELECT * FROM " + nested() + " AS `$left`,\n" + lateral(call));
  }

  public Table joinLateral(Expression call, Expression condition) {
    return joinLateral(call).filter(condition);
  }

  public Table leftOuterJoinLateral(Expression call) {
    return next(
        "SELECT * FROM " + nested() + " AS `$left`\nLEFT JOIN " + lateral(call) + " ON TRUE");
  }

  public Table union(Table other) {
    return combine("UNION", other);
  }

  public Table unionAll(Table other) {
    return combine("UNION ALL", other);
  }

  public Table intersect(Table other) {
    return combine("INTERSECT", other);
  }

  public Table intersectAll(Table other) {
    return combine("INTERSECT ALL", other);
  }

  public Table minus(Table other) {
    return combine("EXCEPT", other);
  }

  public Table minusAll(Table other) {
    return combine("EXCEPT ALL", other);
  }

  public Table orderBy(Expression... keys) {
    String order =
        Arrays.stream(keys).map(key -> key.toSql(scope())).collect(Collectors.joining(", "));
    return opened("SELECT * FROM " + nested() + "\nORDER BY " + order);
  }

  public Table offset(int rows) {
    return opened(continued() + " OFFSET " + rows + " ROWS");
  }

  public Table fetch(int rows) {
    return next(continued() + " FETCH NEXT " + rows + " ROWS ONLY");
  }

  public Table limit(int rows) {
    return fetch(rows);
  }

  public Table limit(int offset, int rows) {
    return offset(offset).fetch(rows);
  }

  public TablePipeline insertInto(String path) {
    return new TablePipeline(path, this);
  }

  /** Returns when the job has finished. */
  public TableResult executeInsert(String path) {
    return insertInto(path).execute();
  }

  public TableResult execute() {
    return new TableResult("", this);
  }

  /** A name by which SQL can read this table, as in {@code "SELECT * FROM " + table}. */
  @Override
  public String toString() {
    return environment.session.nameQuery(sql());
  }

  TableEnvironment environment() {
    return environment;
  }

  String sql() {
    return query.sql();
  }

  String sqlFor(TableEnvironment user) {
    if (user != environment) {
      throw new RefusedException(
          "The table belongs to another table environment. Use one for both.");
    }
    return sql();
  }

  List<String> names() {
    return query.schema().getColumnNames();
  }

  Scope scope() {
    return new Scope() {
      @Override
      public String column(String name) {
        return name.equals("*") ? name : SqlText.name(name);
      }

      @Override
      public String function(Object function) {
        return environment.nameOf(function);
      }
    };
  }

  Table renamed(List<String> names) {
    return select(
        IntStream.range(0, names.size())
            .mapToObj(i -> Expressions.$(names().get(i)).as(names.get(i)))
            .toArray(Expression[]::new));
  }

  Table select(Scope scope, List<Expression> columns, String tail) {
    List<ApiExpression> all = new ArrayList<>();
    for (Expression given : columns) {
      ApiExpression column = ApiExpression.from(given);
      if (column.isColumn() && column.columnName().equals("*")) {
        names().forEach(name -> all.add(Expressions.$(name)));
      } else {
        all.add(column);
      }
    }
    List<String> items = new ArrayList<>();
    List<String> names = new ArrayList<>();
    int aggregates = 0;
    for (ApiExpression column : all) {
      String name =
          !column.names().isEmpty()
              ? column.names().get(0)
              : column.isAggregate() ? "EXPR$" + aggregates++ : "_c" + items.size();
      names.add(name);
      items.add(column.toSql(scope) + " AS " + SqlText.name(name));
    }
    requireDistinct(names);
    return next("SELECT " + String.join(", ", items) + "\nFROM " + nested() + tail);
  }

  private List<Expression> columns() {
    return names().stream().map(Expressions::$).collect(Collectors.toCollection(ArrayList::new));
  }

  private Table join(String kind, Table right, Expression condition) {
    List<String> names = new ArrayList<>(names());
    names.addAll(right.names());
    requireDistinct(names);
    return next(
        "SELECT * FROM %s AS `$left`\n%s (%s) AS `$right`\nON %s"
            .formatted(nested(), kind, right.sqlFor(environment), condition.toSql(scope())));
  }

  private String lateral(Expression call) {
    List<String> names = ApiExpression.from(call).names();
    return "LATERAL TABLE("
        + call.toSql(scope())
        + ") AS `$right`"
        + (names.isEmpty() ? "" : "(" + SqlText.names(names) + ")");
  }

  private Table combine(String operator, Table other) {
    return next(
        "SELECT * FROM "
            + nested()
            + "\n"
            + operator
            + " SELECT * FROM ("
            + other.sqlFor(environment)
            + ")");
  }

  private String nested() {
    return "(" + sql() + ")";
  }

  private String continued() {
    return open ? sql() : "SELECT * FROM " + nested();
  }

  private Table next(String sql) {
    return environment.sqlQuery(sql);
  }

  private Table opened(String sql) {
    return new Table(environment, environment.session.query(sql), true);
  }

  private static void requireDistinct(List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new RefusedException("Two columns are named '" + name + "'. Rename one with as().");
      }
    }
  }
}
