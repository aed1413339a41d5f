package dev.millrace.sql.bridge;

import static dev.millrace.api.table.expressions.Expressions.$;
import static dev.millrace.api.table.expressions.Expressions.UNBOUNDED_ROW;
import static dev.millrace.api.table.expressions.Expressions.call;
import static dev.millrace.api.table.expressions.Expressions.lit;
import static dev.millrace.api.table.expressions.Expressions.row;
import static dev.millrace.api.table.expressions.Expressions.rowInterval;
import static dev.millrace.sql.bridge.Collected.standing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.api.environment.StreamExecutionEnvironment;
import dev.millrace.api.table.DataTypes;
import dev.millrace.api.table.Schema;
import dev.millrace.api.table.StatementSet;
import dev.millrace.api.table.StreamTableEnvironment;
import dev.millrace.api.table.Table;
import dev.millrace.api.table.TableDescriptor;
import dev.millrace.api.table.expressions.ApiExpression;
import dev.millrace.api.table.expressions.Expression;
import dev.millrace.api.table.expressions.Expressions;
import dev.millrace.api.table.expressions.LibraryExpressions;
import dev.millrace.api.table.expressions.TimeIntervalUnit;
import dev.millrace.api.table.functions.ScalarFunction;
import dev.millrace.api.table.functions.TableFunction;
import dev.millrace.api.table.windows.Over;
import dev.millrace.api.table.windows.Session;
import dev.millrace.api.types.Row;
import dev.millrace.api.util.CloseableIterator;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableApiTest {
  private final StreamTableEnvironment tables =
      StreamTableEnvironment.create(StreamExecutionEnvironment.getExecutionEnvironment());
  private final Table sales =
      tables.fromValues(row("ann", 3), row("bob", 5), row("ann", 4), row("cy", 5)).as("who", "n");

  @Test
  void namesAndValuesStayText() throws Exception {
    String text = "it's %s'); --\n\\é日";
    Table table = tables.fromValues(text).as("a` b").select($("a` b").as("select"));
    assertThat(table.getResolvedSchema().getColumnNames()).containsExactly("select");
    assertThat(standing(table.filter($("select").isEqual(text)))).containsExactly("[" + text + "]");
  }

  @Test
  void literalsKeepTheirClassAndValue() throws Exception {
    Object[] values = {
      true,
      (byte) -1,
      (short) 2,
      Integer.MIN_VALUE,
      Long.MIN_VALUE,
      1.5f,
      -1e300,
      new BigDecimal("-0.050"),
      LocalDate.of(2020, 2, 29),
      LocalTime.NOON,
      LocalDateTime.of(2020, 1, 1, 0, 0, 0, 123_456_000),
      Instant.ofEpochMilli(1234)
    };
    try (CloseableIterator<Row> rows = tables.fromValues(row(values)).execute().collect()) {
      assertThat(rows.next()).hasToString(Row.of(values).toString());
    }
  }

  @Test
  void computesOperatorsAndFunctions() throws Exception {
    Expression[] columns = {
      $("n").plus(1).times(2).minus(-1),
      $("n").mod(2),
      $("n").in(1, 3),
      $("n").between(4, 5).not(),
      $("who").substring(2).concat("!").upperCase(),
      $("n").isLess(0).then("low", "high"),
      call("lpad", $("who"), 4, "*"),
      $("n").cast(DataTypes.DOUBLE()).dividedBy(2),
      lit(LocalDateTime.of(2020, 1, 31, 0, 0))
          .plus(lit(13).months())
          .plus(lit(36).hours())
          .minus($("n").seconds()),
      Expressions.array(7, 8).at(2),
      lit("n").position($("who")),
      lit(LocalDate.of(2020, 3, 1)).extract(TimeIntervalUnit.MONTH)
    };
    assertThat(standing(sales.where($("n").isEqual(3)).select(columns)))
        .containsExactly("[9, 1, true, true, NN!, high, *ann, 1.5, 2021-03-01T11:59:57, 8, 2, 3]");
  }

  @Test
  void methodsStandForTheirSqlFunctions() throws Exception {
    ApiExpression n = $("n");
    ApiExpression who = $("who");
    Table one = sales.where(n.isEqual(4));
    assertThat(
            standing(
                one.select(
                    n.sqrt(),
                    n.power(2),
                    Expressions.negative(n).abs(),
                    n.sign(),
                    lit(2.5).floor(),
                    lit(2.5).ceil(),
                    lit(0).exp(),
                    lit(1).ln(),
                    lit(100).log10(),
                    lit(1.26).round(1),
                    Expressions.nullOf(DataTypes.INT()).ifNull(n),
                    who.tryCast(DataTypes.INT()))))
        .containsExactly("[2.0, 16.0, 4, 1, 2.0, 3.0, 1.0, 0.0, 2.0, 1.3, 4, null]");
    assertThat(
            standing(
                one.select(
                    who.initCap(),
                    who.charLength(),
                    lit(" a ").trim(),
                    lit(" a").ltrim(),
                    lit("A ").rtrim().lowerCase(),
                    who.replace("n", "l"),
                    who.repeat(2),
                    who.rpad(4, "a"),
                    who.regexp("n+"),
                    who.regexpReplace("n+", "x"),
                    who.regexpExtract("a(n)", 1),
                    lit("a,b").splitIndex(",", 1),
                    who.like("a%"),
                    who.similar("an+"),
                    who.md5().charLength(),
                    who.sha256().charLength(),
                    Expressions.concatWs("-", who, who))))
        .containsExactly(
            "[Ann, 3, a, a, a, all, annann, anna, true, ax, n, b, true, true, 32, 64, ann-ann]");
    ApiExpression time = lit("2020-03-04 05:06:07").toTimestamp();
    assertThat(
            standing(
                one.select(
                    time.floor(TimeIntervalUnit.HOUR),
                    time.ceil(TimeIntervalUnit.DAY).toDate(),
                    Expressions.dateFormat(time, "yyyy"),
                    lit(List.of(1, 2)).cardinality(),
                    Expressions.array(n).arrayContains(4),
                    Expressions.map("k", n).at("k"),
                    Expressions.callSql("n + 1 -- next"))))
        .containsExactly("[2020-03-04T05:00, 2020-03-05, 2020, 2, true, 4, 5]");
    assertThat(
            standing(
                one.select(
                    n.avg(),
                    n.firstValue(),
                    n.lastValue(),
                    n.stddevPop(),
                    n.varPop(),
                    n.stddevSamp(),
                    n.varSamp(),
                    n.collect(),
                    n.arrayAgg(),
                    who.listAgg(),
                    who.listAgg("+"))))
        .containsExactly("[4, 4, 4, 0, 0, null, null, {4=1}, [4], ann, ann]");
  }

  @Test
  void editsColumns() throws Exception {
    Table edited =
        sales
            .addColumns($("n").plus(1).as("next"), lit(0))
            .addOrReplaceColumns($("n").times(10).as("n"))
            .renameColumns($("next").as("more"))
            .dropColumns($("who"));
    assertThat(edited.getResolvedSchema().getColumnNames()).containsExactly("n", "more", "_c3");
    assertThat(standing(edited.distinct()))
        .containsExactly("[30, 4, 0]", "[40, 5, 0]", "[50, 6, 0]");
  }

  @Test
  void groupsByAnExpression() throws Exception {
    assertThat(
            standing(
                sales
                    .groupBy($("n").mod(2).as("odd"))
                    .select($("odd"), $("n").sum(), $("n").count().distinct(), $("*").count())))
        .containsExactly("[0, 4, 1, 1]", "[1, 13, 2, 3]");
  }

  @Test
  void joinsCombinesAndRanks() throws Exception {
    Table towns =
        tables.fromValues(
            DataTypes.ROW(
                DataTypes.FIELD("name", DataTypes.STRING()),
                DataTypes.FIELD("town", DataTypes.STRING())),
            row("bob", "Oslo"));
    assertThat(
            standing(
                sales.join(towns).where($("who").isEqual($("name"))).select($("n"), $("town"))))
        .containsExactly("[5, Oslo]");
    assertThat(standing(sales.leftOuterJoin(towns, $("who").isEqual($("name"))).select($("town"))))
        .containsExactly("[Oslo]", "[null]", "[null]", "[null]");
    Table numbers = sales.select($("n"));
    assertThat(standing(numbers.union(numbers).minus(tables.fromValues(4))))
        .containsExactly("[3]", "[5]");
    assertThat(standing(numbers.orderBy($("n").desc()).offset(1).fetch(2)))
        .containsExactly("[4]", "[5]");
    assertThat(standing(tables.sqlQuery("SELECT MAX(n) FROM " + numbers + "; -- the end")))
        .containsExactly("[5]");
  }

  @Test
  void windowsBySessionAndOverRows() throws Exception {
    StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment();
    StreamTableEnvironment own = StreamTableEnvironment.create(streams);
    own.getConfig().set("table.local-time-zone", "UTC");
    Table ticks =
        own.fromDataStream(
            streams.fromData(1L, 2L, 9L),
            Schema.newBuilder()
                .columnByExpression("ts", "TO_TIMESTAMP_LTZ(f0, 0)")
                .watermark("ts", $("ts").minus(lit(1).second()))
                .build());
    assertThat(
            standing(
                ticks
                    .window(Session.withGap(lit(3).seconds()).on($("ts")).as("w"))
                    .groupBy($("w"))
                    .select($("w").end(), $("f0").sum())))
        .containsExactly("[1970-01-01T00:00:05, 3]", "[1970-01-01T00:00:12, 9]");
    Map<Expression, List<String>> sums =
        Map.of(
            rowInterval(1),
            List.of("[11]", "[1]", "[3]"),
            UNBOUNDED_ROW,
            List.of("[12]", "[1]", "[3]"),
            lit(2).seconds(),
            List.of("[1]", "[3]", "[9]"));
    for (Map.Entry<Expression, List<String>> sum : sums.entrySet()) {
      assertThat(
              standing(
                  ticks
                      .window(Over.orderBy($("ts")).preceding(sum.getKey()).as("w"))
                      .select($("f0").sum().over($("w")))))
          .isEqualTo(sum.getValue());
    }
  }

  @Test
  void writesTablesAndReadsThemBack(@TempDir Path folder) throws Exception {
    for (String name : List.of("low", "high")) {
      tables.createTemporaryTable(
          name,
          TableDescriptor.forConnector("filesystem")
              .schema(
                  Schema.newBuilder()
                      .column("who", DataTypes.STRING())
                      .column("n", "BIGINT")
                      .build())
              .option("path", folder.resolve(name).toString())
              .format("csv")
              .build());
    }
    tables.createTemporaryView("sales", sales);
    StatementSet both =
        tables
            .createStatementSet()
            .addInsert("low", sales.filter($("n").isLess(4)))
            .addInsertSql("INSERT INTO high SELECT * FROM sales WHERE n = 4");
    assertThat(both.explain()).contains("Write(low)", "Write(high)");
    both.execute().await();
    tables.from("low").executeInsert("high").await();
    assertThat(standing(tables.from("high"))).containsExactly("[ann, 3]", "[ann, 4]");
    assertThat(tables.listTables()).containsExactly("high", "low", "sales");
  }

  public static class Add extends ScalarFunction {
    private final int step;

    Add(int step) {
      this.step = step;
    }

    public int eval(int number) {
      return number + step;
    }
  }

  public static class Above extends TableFunction<Integer> {
    public void eval(int number) {
      for (int i = 5; i <= number; i++) {
        collect(i);
      }
    }
  }

  public static class Product
      extends dev.millrace.api.table.functions.AggregateFunction<Long, long[]> {
    @Override
    public long[] createAccumulator() {
      return new long[] {1};
    }

    @Override
    public Long getValue(long[] product) {
      return product[0];
    }

    public void accumulate(long[] product, int factor) {
      product[0] *= factor;
    }
  }

  @Test
  void callsUsersFunctionsInlineAndByName() throws Exception {
    tables.createTemporarySystemFunction("next", new Add(1));
    assertThat(
            standing(
                tables
                    .fromValues(1)
                    .select(
                        call("next", $("f0")),
                        call(new Add(10), $("f0")),
                        call(new Add(20), $("f0")))))
        .containsExactly("[2, 11, 21]");
    assertThat(tables.dropTemporarySystemFunction("next")).isTrue();
    Expression above = call(Above.class, $("n")).as("step");
    assertThat(standing(sales.joinLateral(above).select($("who"), $("step"))))
        .containsExactly("[bob, 5]", "[cy, 5]");
    assertThat(standing(sales.leftOuterJoinLateral(above).select($("step"))))
        .containsExactly("[5]", "[5]", "[null]", "[null]");
    assertThat(
            standing(
                sales.select(call(Product.class, $("n")), call(Product.class, $("n")).distinct())))
        .containsExactly("[300, 60]");
  }

  @Test
  void refusesMistakesAtTheCall() {
    assertThatThrownBy(() -> sales.select($("whom")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("whom");
    assertThatThrownBy(() -> sales.join(sales)).hasMessageContaining("Two columns are named 'who'");
    assertThatThrownBy(() -> sales.select($("w").start()))
        .hasMessageContaining("no window named 'w'");
    assertThatThrownBy(() -> tables.from("a; DROP TABLE b")).hasMessageContaining("is not a path");
    assertThatThrownBy(() -> tables.executeSql("SHOW TABLES; SHOW TABLES"))
        .hasMessageContaining("one at a time");
    assertThatThrownBy(() -> tables.toDataStream(sales.select($("n").sum())))
        .hasMessageContaining("toChangelogStream");
  }

  @Test
  void eachLibraryMethodNamesAFunctionThatExists() throws Exception {
    List<Object> candidates =
        List.of("UTF-8", 1, Expressions.array(1), Expressions.map("a", 1), new byte[1], "$.a", 256);
    for (Method method : LibraryExpressions.class.getDeclaredMethods()) {
      boolean plans = false;
      for (Object subject : candidates) {
        for (Object argument : method.getParameterCount() == 0 ? List.<Object>of(1) : candidates) {
          plans =
              plans
                  || plans(
                      (Expression)
                          method.invoke(
                              lit(subject),
                              Collections.nCopies(method.getParameterCount(), argument).toArray()));
        }
      }
      assertThat(plans).as(method.toString()).isTrue();
    }
  }

  private boolean plans(Expression column) {
    try {
      sales.select(column);
      return true;
    } catch (RefusedException mismatch) {
      return false;
    }
  }

  /** Adds a number that each instance is given. */
  public static final class Offset extends ScalarFunction {
    private final int added;

    Offset(int added) {
      this.added = added;
    }

    public Integer eval(Integer value) {
      return value + added;
    }
  }

  /** Gives each letter of a text. */
  public static final class EachLetter extends TableFunction<String> {
    public void eval(String text) {
      text.chars().forEach(letter -> collect(Character.toString(letter)));
    }
  }

  @Test
  void inlineFunctionsAreNamedByTheirValuesAndNotTheirOrder() throws Exception {
    String first = sales.select(call(new Offset(1), $("n"))).toString();
    assertThat(sales.select(call(new Offset(2), $("n"))).toString()).isNotEqualTo(first);
    assertThat(sales.select(call(new Offset(1), $("n"))).toString()).isEqualTo(first);
    Table one = sales.where($("who").isEqual("cy"));
    assertThat(standing(one.map(call(new Offset(2), $("n"))))).containsExactly("[7]");
    assertThat(standing(one.flatMap(call(EachLetter.class, $("who")))))
        .containsExactlyInAnyOrder("[c]", "[y]");
  }

  @Test
  void droppingTellsWhetherItExisted() {
    tables.createTemporaryView("sales", sales);
    assertThat(tables.dropTemporaryView("sales")).isTrue();
    assertThat(tables.dropTemporaryView("sales")).isFalse();
  }
}
