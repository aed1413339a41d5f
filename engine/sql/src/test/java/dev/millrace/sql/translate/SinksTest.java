package dev.millrace.sql.translate;

import static dev.millrace.sql.SqlRunner.csvTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.MillraceException;
import dev.millrace.api.RefusedException;
import dev.millrace.runtime.graph.Node;
import dev.millrace.sql.SqlRunner;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SinksTest {
  private static final Pattern UPSERT = Pattern.compile("(?:\\d+> )?(..)\\[(\\w+), (\\w+)]");
  private static final String KEYED_SINK =
      "CREATE TABLE target (k STRING PRIMARY KEY NOT ENFORCED, v STRING)"
          + " WITH ('connector' = 'upserts');";

  @TempDir Path folder;

  @Test
  void castsToTheColumnsTypes() {
    String script =
        csvTable(folder, "t", "s STRING, n INT", "abcdef,7")
            + """
            CREATE TABLE p (a VARCHAR(3), b CHAR(4), c ARRAY<VARCHAR(2)>, d DECIMAL(12, 1), e BIGINT)
              WITH ('connector' = 'print');
            INSERT INTO p SELECT s, 'x', ARRAY[s], n, n FROM t;
            """;
    assertThat(SqlRunner.rows(script, 1)).containsExactly("+I[abc, x   , [ab], 7.0, 7]");
  }

  @Test
  void failsOnOrDropsNullsInNotNullColumns() {
    String script =
        csvTable(folder, "t", "s STRING, n INT", "a,1", "b,")
            + "CREATE TABLE p (s STRING, n INT NOT NULL) WITH ('connector' = 'print');"
            + "INSERT INTO p SELECT * FROM t;";
    assertThatThrownBy(() -> SqlRunner.rows(script, 1))
        .isInstanceOf(MillraceException.class)
        .hasMessageContaining("Column 'n' of table 'p' is NOT NULL");
    assertThat(SqlRunner.rows("SET 'table.exec.sink.not-null-enforcer' = 'DROP';" + script, 1))
        .containsExactly("+I[a, 1]");
  }

  @Test
  void enforcesLengthsInCharactersOnRequest() {
    String script =
        csvTable(folder, "t", "s CHAR(3)", "äöüß", "é")
            + "CREATE TABLE p (s CHAR(3)) WITH ('connector' = 'print');"
            + "INSERT INTO p SELECT * FROM t;";
    String option = "SET 'table.exec.sink.type-length-enforcer' = ";
    assertThat(SqlRunner.rows(script, 1)).containsExactly("+I[äöüß]", "+I[é]");
    assertThat(SqlRunner.rows(option + "'TRIM_PAD';" + script, 1))
        .containsExactly("+I[äöü]", "+I[é  ]");
    assertThatThrownBy(() -> SqlRunner.rows(option + "'ERROR';" + script, 1))
        .hasMessageContaining("is CHAR(3), but the query gave it a longer value");
  }

  @Test
  void refusesUpdatesForAnAppendingSinkByTheOperatorThatMakesThem() {
    String script =
        csvTable(folder, "t", "s STRING", "a")
            + fileTable("o", "s STRING, n BIGINT")
            + "INSERT INTO o SELECT UPPER(s), COUNT(*) FROM t GROUP BY s;";
    assertThatThrownBy(() -> SqlRunner.compile(script, 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("Table 'o' only appends", "GroupAggregate(");
  }

  @Test
  void refusesToReadABoundedTableThatTheScriptWrites() {
    String script =
        csvTable(folder, "t", "s STRING", "a")
            + fileTable("o", "s STRING")
            + "CREATE TABLE p (s STRING) WITH ('connector' = 'print');"
            + "INSERT INTO o SELECT * FROM t; INSERT INTO p SELECT * FROM o;";
    assertThatThrownBy(() -> SqlRunner.compile(script, 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("also reads that data as the bounded table 'o'");
  }

  @Test
  void suggestsAConnector() {
    String script = "CREATE TABLE p (n INT) WITH ('connector' = 'prnt'); INSERT INTO p VALUES (1);";
    assertThatThrownBy(() -> SqlRunner.compile(script, 1))
        .hasMessageContaining("unknown connector 'prnt'. Did you mean 'print'?");
  }

  @Test
  void deletesARowWhoseUpdateIsFilteredOut() {
    String script =
        upserts("+a=x +b=x +a=y +b=z")
            + KEYED_SINK
            + "INSERT INTO target SELECT * FROM feed WHERE v <> 'y';";
    assertThat(SqlRunner.printed(script, 1))
        .containsExactly("+I[a, x]", "+I[b, x]", "-D[a, x]", "+U[b, z]");
    assertThat(names(script)).noneMatch(name -> name.startsWith("Materialize"));
  }

  @Test
  void showsTheNewestRowThatAKeyStillHas() {
    String script =
        upserts("+a=x +b=x +c=x -a= -c= -b=")
            + KEYED_SINK
            + "INSERT INTO target SELECT v, k FROM feed;";
    assertThat(SqlRunner.printed(script, 1))
        .containsExactly("+I[x, a]", "+U[x, b]", "+U[x, c]", "+U[x, b]", "-D[x, b]");
  }

  @Test
  void endsRightWhenAKeyMovesBetweenSubtasks() {
    Random random = new Random(7);
    StringBuilder changes = new StringBuilder();
    Map<String, String> owners = new HashMap<>();
    for (int i = 0; i < 3000; i++) {
      String seat = "s" + random.nextInt(40);
      String before = owners.put(seat, "p" + i);
      changes.append(before == null ? "" : " -" + before + "=").append(" +p" + i + "=" + seat);
    }
    String script = upserts(changes.toString()) + KEYED_SINK;
    Map<String, String> table = new HashMap<>();
    for (String line : SqlRunner.printed(script + "INSERT INTO target SELECT v, k FROM feed;", 3)) {
      Matcher change = UPSERT.matcher(line);
      assertThat(change.matches() && !change.group(1).equals("-U")).as(line).isTrue();
      table.compute(
          change.group(2), (k, v) -> change.group(1).equals("-D") ? null : change.group(3));
    }
    assertThat(table).isEqualTo(owners);
  }

  @Test
  void keepsARowsChangesTogetherAtAnotherSinkParallelism() {
    String changes =
        new Random(3)
            .ints(5000, 0, 100)
            .mapToObj(n -> "+k" + n / 10 + "=v" + n % 10)
            .collect(Collectors.joining(" "));
    String script =
        upserts(changes + " +k0=end")
            + "CREATE TABLE p (v STRING) WITH ('connector' = 'print', 'sink.parallelism' = '4');"
            + "INSERT INTO p SELECT v FROM feed;";
    assertThat(SqlRunner.rows(script, 2)).hasSize(10).contains("+I[end]");
  }

  @Test
  void printsOneRowForEachPrimaryKey() {
    String script =
        upserts("+a=x +b=x +a=y")
            + KEYED_SINK.replace("upserts", "print")
            + "INSERT INTO target SELECT v, k FROM feed;";
    assertThat(SqlRunner.printed(script, 1))
        .containsExactly("+I[x, a]", "-U[x, a]", "+U[x, b]", "+I[y, a]");
  }

  @Test
  void findsARetractedRowByItsUniqueKey() {
    String script =
        upserts("+a=x -a=")
            + KEYED_SINK.replace("v STRING", "v STRING, noise STRING")
            + "INSERT INTO target SELECT v, k, UUID() FROM feed;";
    assertThat(SqlRunner.printed(script, 1)).hasSize(2);
    assertThat(SqlRunner.rows(script, 1)).isEmpty();
  }

  @Test
  void keepsTheFirstRowOrFailsOnRequest() {
    String insert = KEYED_SINK + "INSERT INTO target SELECT v, k FROM feed ON CONFLICT DO ";
    assertThat(SqlRunner.printed(upserts("+a=x +b=x +c=x -a=") + insert + "NOTHING", 1))
        .containsExactly("+I[x, a]", "+U[x, b]");
    assertThat(SqlRunner.printed(upserts("+a=x +b=x -a=") + insert + "ERROR", 1))
        .containsExactly("+I[x, a]", "+U[x, b]");
    String appended = csvTable(folder, "feed", "k STRING, v STRING", "a,x", "b,x");
    assertThat(SqlRunner.printed(appended + insert + "NOTHING", 1)).containsExactly("+I[x, a]");
    for (String feed : List.of(upserts("+a=x +b=x"), appended)) {
      assertThatThrownBy(() -> SqlRunner.printed(feed + insert + "ERROR", 1))
          .hasMessageContaining("Several rows for table 'target' have the primary key [x]");
    }
  }

  private static List<String> names(String script) {
    return SqlRunner.compile(script, 1).graph().nodes().stream().map(Node::name).toList();
  }

  private static String upserts(String changes) {
    return "CREATE TABLE feed (k STRING PRIMARY KEY NOT ENFORCED, v STRING)"
        + " WITH ('connector' = 'upserts', 'changes' = '%s');".formatted(changes);
  }

  private String fileTable(String name, String columns) {
    return "CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv');"
        .formatted(name, columns, folder);
  }
}
