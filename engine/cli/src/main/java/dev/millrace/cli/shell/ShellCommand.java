package dev.millrace.cli.shell;

import org.jspecify.annotations.Nullable;

/** What the shell itself answers, with or without a semicolon. */
enum ShellCommand {
  HELP,
  CLEAR,
  QUIT;

  static @Nullable ShellCommand of(String text) {
    return switch (SqlText.essence(text).replaceFirst(" ;$", "")) {
      case "HELP" -> HELP;
      case "CLEAR" -> CLEAR;
      case "QUIT", "EXIT", "\\ Q" -> QUIT;
      default -> null;
    };
  }
}
