package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.api.RefusedException;
import dev.millrace.cli.progress.StandardStream;
import dev.millrace.cli.shell.ScriptRunner;
import dev.millrace.cli.shell.Shell;
import dev.millrace.sql.script.ShellSession;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description = "Opens a SQL shell, or runs the statements on standard input one by one.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  millrace sql",
      "  millrace sql --init tables.sql",
      "  echo 'SELECT 1 + 1;' | millrace sql"
    })
final class SqlCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Shutdown shutdown;

  @Option(
      names = {"-i", "--init"},
      paramLabel = "FILE",
      description = "A script to run first, such as one that creates your tables.")
  private @Nullable Path init;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "An option, as in SET.")
  private Map<String, String> options = new LinkedHashMap<>();

  SqlCommand(Terminal terminal, Shutdown shutdown) {
    this.terminal = terminal;
    this.shutdown = shutdown;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    ShellSession session = new ShellSession(options);
    ScriptRunner runner =
        new ScriptRunner(
            session, terminal.out(), terminal.err(), terminal.status(), shutdown::isRequested);
    boolean interactive = StandardStream.INPUT.isTerminal() && StandardStream.OUTPUT.isTerminal();
    String piped = interactive ? "" : standardInput();
    if (!interactive) {
      shutdown.honour();
    }
    if (init != null) {
      runner.run(init.toString(), JobFile.readText(init));
    }
    if (interactive) {
      terminal.out().flush();
      Shell.run(session, terminal.out(), terminal.status());
    } else {
      runner.run("stdin", piped);
    }
    return 0;
  }

  private static String standardInput() throws IOException {
    byte[] bytes = System.in.readNBytes((int) JobFile.MAX_BYTES + 1);
    if (bytes.length > JobFile.MAX_BYTES) {
      throw new RefusedException("Standard input is larger than 16 MiB. Is it a script?");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new RefusedException("Standard input is not UTF-8 text. Save the script as UTF-8.", e);
    }
  }
}
