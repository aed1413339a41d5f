package dev.millrace.cli.shell;

import dev.millrace.cli.progress.Progress;
import dev.millrace.cli.progress.StatusLine;
import dev.millrace.runtime.coordinator.Coordinator.Outcome;
import dev.millrace.runtime.graph.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jline.utils.InfoCmp.Capability;

/** Runs one statement's job on a terminal, with its result redrawn in place. */
final class QueryScreen {
  /** The frame, titles, summary and cursor, and the top line: clearing from there scrolls tmux. */
  private static final int OTHER_LINES = 7;

  private static final int PRINTED_ROWS = 1000;

  private final Terminal terminal;
  private final StatusLine status;

  private final ResultTable result;
  private final AtomicBoolean cancelled;
  private final long began = System.nanoTime();
  private List<AttributedString> drawn = List.of();

  QueryScreen(Terminal terminal, StatusLine status, ResultTable result, AtomicBoolean cancelled) {
    this.terminal = terminal;
    this.status = status;
    this.result = result;
    this.cancelled = cancelled;
  }

  void run(Program program, boolean query) throws InterruptedException {
    Attributes usual = terminal.getAttributes();
    // An echo of what is typed meanwhile would move the cursor away from the table.
    terminal.echo(false);
    Outcome outcome;
    StatementJob job = new StatementJob(program, result);
    try (Progress progress = query ? null : new Progress(job::figures, status)) {
      outcome = job.await(cancelled::get, query ? this::redraw : () -> {});
    } finally {
      draw(List.of());
      terminal.setAttributes(usual);
      terminal.flush();
    }
    String ending = outcome == Outcome.FINISHED ? "finished in %.1f s" : "stopped after %.1f s";
    for (AttributedString line :
        query ? lines(PRINTED_ROWS, ending) : List.of(summary("The job " + ending))) {
      line.println(terminal);
    }
    terminal.flush();
  }

  private void redraw() {
    Size size = size();
    String state = cancelled.get() ? "stopping" : "running for %.0f s; Ctrl-C stops";
    List<AttributedString> lines =
        lines(Math.max(1, size.getRows() - OTHER_LINES), state).stream()
            .map(line -> line.columnSubSequence(0, size.getColumns() - 1))
            .toList();
    draw(lines);
  }

  /** Writes over the lines that were drawn last, on a terminal that can. */
  private void draw(List<AttributedString> lines) {
    if (lines.equals(drawn) || terminal.getStringCapability(Capability.cursor_up) == null) {
      return;
    }
    terminal.puts(Capability.carriage_return);
    drawn.forEach(line -> terminal.puts(Capability.cursor_up));
    for (AttributedString line : lines) {
      line.print(terminal);
      terminal.puts(Capability.clr_eol);
      terminal.writer().println();
    }
    terminal.puts(Capability.clr_eos);
    terminal.flush();
    drawn = lines;
  }

  private List<AttributedString> lines(int mostRows, String state) {
    ResultTable.View view = result.view(mostRows);
    List<AttributedString> lines = new ArrayList<>();
    if (!view.columns().isEmpty()) {
      lines.addAll(Cells.table(view.columns(), view.rows(), size().getColumns() - 1));
    }
    String rows =
        String.format(Locale.ROOT, view.size() == 1 ? "%,d row" : "%,d rows", view.size());
    String shown =
        view.rows().size() < view.size() ? " (the last " + view.rows().size() + " shown)" : "";
    lines.add(summary(rows + shown + ", " + state));
    return lines;
  }

  private AttributedString summary(String format) {
    double seconds = (System.nanoTime() - began) / 1e9;
    return new AttributedString(
        String.format(Locale.ROOT, format, seconds), AttributedStyle.DEFAULT.faint());
  }

  /** A terminal that nobody has sized says zero. */
  private Size size() {
    Size size = terminal.getSize();
    return size.getColumns() > 1 && size.getRows() > 0 ? size : Size.of(80, 24);
  }
}
