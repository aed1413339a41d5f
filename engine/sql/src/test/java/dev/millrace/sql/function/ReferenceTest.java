package dev.millrace.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sql.function.declare.BuiltIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlFunction;
import org.junit.jupiter.api.Test;

/** Keeps docs/functions.md and the examples in step with the table of functions. */
class ReferenceTest {
  private static final String MARK =
      "<!-- The rest is generated from FunctionTable by ReferenceTest. -->\n";

  @Test
  void thePageListsTheTable() throws IOException {
    Path page = page();
    String written = Files.readString(page);
    String wanted = written.substring(0, written.indexOf(MARK)) + MARK + tables();
    if (Boolean.getBoolean("millrace.updateDocs")) {
      Files.writeString(page, wanted);
    }
    assertThat(Files.readString(page))
        .as("docs/functions.md is stale; run ReferenceTest with -Dmillrace.updateDocs=true")
        .isEqualTo(wanted);
  }

  @Test
  void everyScalarFunctionHasAnExample() throws IOException {
    StringBuilder examples = new StringBuilder();
    for (String file : ExamplesTest.files()) {
      examples.append(ExamplesTest.read(file));
    }
    List<String> untested =
        FunctionTable.SECTIONS.stream()
            .flatMap(section -> section.entries().stream())
            .filter(entry -> entry.operator() instanceof SqlFunction)
            .filter(entry -> entry.implementation() != null)
            .map(BuiltIn::name)
            .filter(name -> !Pattern.compile("\\b" + name + "[()]").matcher(examples).find())
            .toList();
    // This one needs a watermark, so ExpressionCompilerTest covers it.
    assertThat(untested).containsExactly("CURRENT_WATERMARK");
  }

  private static Path page() {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(folder.resolve("docs"))) {
      folder = folder.getParent();
    }
    return folder.resolve("docs/functions.md");
  }

  private static String tables() {
    StringBuilder text = new StringBuilder();
    for (FunctionTable.Section section : FunctionTable.SECTIONS) {
      text.append("\n## ").append(section.title()).append("\n\n");
      text.append("| Form | Result | Meaning |\n|---|---|---|\n");
      for (BuiltIn entry : section.entries()) {
        String forms = entry.syntax().stream().collect(Collectors.joining("`<br>`", "`", "`"));
        text.append(
            "| %s | %s | %s |\n"
                .formatted(
                    forms.replace("|", "\\|"),
                    entry.result().replace("<", "&lt;"),
                    entry.description()));
      }
    }
    return text.toString();
  }
}
