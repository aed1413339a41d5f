package dev.millrace.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.progress.StatusLine;
import dev.millrace.runtime.graph.Program;
import dev.millrace.runtime.protocol.Failure;
import dev.millrace.sql.script.ShellSession;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jline.utils.InfoCmp.Capability;

/** The interactive SQL shell. */
public final class Shell {
  private static final String HELP =
      """
      A statement ends with a semicolon, and may take several lines. Try this one:

        CREATE TABLE dice (eyes INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100',
          'fields.eyes.min' = '1', 'fields.eyes.max' = '6');
        SELECT eyes, COUNT(*) AS throws FROM dice GROUP BY eyes;

      SHOW TABLES; DESCRIBE name; EXPLAIN query; SET 'key' = 'value';

      Tab         completes tables, columns, functions and keywords
      Up, Ctrl-R  recall and search earlier statements
      Ctrl-C      stops a query, or drops what is typed
      CLEAR       clears the screen
      QUIT        leaves, as Ctrl-D does
      """;

  private final ShellSession session;
  private final PrintStream out;
  private final StatusLine status;
  private final Terminal terminal;
  private final AtomicBoolean cancelled = new AtomicBoolean();

  private Shell(ShellSession session, PrintStream out, StatusLine status, Terminal terminal) {
    this.session = session;
    this.out = out;
    this.status = status;
    this.terminal = terminal;
  }

  /** Returns when the user leaves. Standard input and output must be a terminal. */
  public static void run(ShellSession session, PrintStream out, StatusLine status)
      throws IOException, InterruptedException {

    try (Terminal terminal =
        TerminalBuilder.builder()
            .system(true)
            .provider(TerminalBuilder.PROP_PROVIDER_JNI)
            .encoding(UTF_8)
            .graphemeCluster(false)
            .build()) {
      new Shell(session, out, status, terminal).converse();
    }
  }

  private void converse() throws InterruptedException {
    LineReader reader = reader();
    terminal.handle(Terminal.Signal.INT, signal -> cancel());
    say(
        "Millrace SQL. End a statement with a semicolon. HELP shows more, and Ctrl-D leaves.",
        AttributedStyle.DEFAULT.faint());
    while (true) {
      String text;
      try {
        text = reader.readLine("millrace> ");
      } catch (UserInterruptException dropped) {
        continue;
      } catch (EndOfFileException left) {
        return;
      }
      ShellCommand command = ShellCommand.of(text);
      if (command == ShellCommand.QUIT) {
        return;
      } else if (command == ShellCommand.HELP) {
        say(HELP, AttributedStyle.DEFAULT);
      } else if (command == ShellCommand.CLEAR) {
        terminal.puts(Capability.clear_screen);
      } else {
        execute(text);
      }
    }
  }

  private void cancel() {
    if (cancelled.getAndSet(true)) {
      say(
          "\nStill stopping: the job waits for its sinks. `kill %d` ends the shell."
              .formatted(ProcessHandle.current().pid()),
          AttributedStyle.DEFAULT);
    }
  }

  private LineReader reader() {
    SqlEditing editing = new SqlEditing(session);
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(editing)
            .highlighter(editing)
            .completer(editing)
            .history(new DiscreetHistory())
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      ... ")
            .variable(LineReader.FEATURES_MAX_BUFFER_SIZE, 20_000)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false);
    try {
      builder.variable(LineReader.HISTORY_FILE, DiscreetHistory.file(System.getenv()));
    } catch (IOException e) {
      say(
          "Notice: The history is not saved, since " + e.getMessage() + " cannot be written.",
          AttributedStyle.DEFAULT);
    }
    return builder.build();
  }

  private void execute(String text) throws InterruptedException {
    cancelled.set(false);
    try {
      for (ShellSession.Step step : session.steps("input", text)) {
        if (cancelled.get()) {
          return;
        }
        Program program = step.program().get();
        program.notices().forEach(notice -> say("Notice: " + notice, AttributedStyle.DEFAULT));
        if (!program.graph().nodes().isEmpty()) {
          new QueryScreen(terminal, status, new ResultTable(out), cancelled)
              .run(program, step.query());
        } else if (program.answers().isEmpty()) {
          say("OK", AttributedStyle.DEFAULT.faint());
        } else {
          say(program.answers(), AttributedStyle.DEFAULT);
        }
      }
    } catch (RuntimeException e) {
      say(
          "Error: " + Failure.of("The statement", e).message(),
          AttributedStyle.DEFAULT.foreground(AttributedStyle.RED));
    }
  }

  private void say(String text, AttributedStyle style) {
    text.lines()
        .forEach(line -> new AttributedString(Cells.printable(line), style).println(terminal));
    terminal.flush();
  }
}
