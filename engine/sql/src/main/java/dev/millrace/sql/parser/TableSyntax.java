package dev.millrace.sql.parser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clauses that define a table, as they are written. */
public record TableSyntax(
    List<TableElement> elements,
    List<Name> partitionKeys,
    List<Option> options,
    @Nullable String comment) {

  public TableSyntax withElements(List<TableElement> changed) {
    return new TableSyntax(changed, partitionKeys, options, comment);
  }

  public TableSyntax withOptions(List<Option> changed) {
    return new TableSyntax(elements, partitionKeys, changed, comment);
  }

  public <T extends TableElement> List<T> elements(Class<T> kind) {
    return elements.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
