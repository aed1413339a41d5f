package dev.millrace.sql.function.declare;

import java.util.List;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * An entry in the table of functions.
 *
 * @param syntax how it is written, for the reference and for error messages
 * @param implementation null where a stateful operator or the planner evaluates it
 */
public record BuiltIn(
    SqlOperator operator,
    List<String> syntax,
    String result,
    String description,
    @Nullable Implementation implementation) {

  /** A function. The signatures, separated by "; ", are what its operands are checked against. */
  public static BuiltIn function(
      String signatures, Result result, String description, @Nullable Implementation body) {
    List<String> forms = List.of(signatures.split("; ", -1));
    return new BuiltIn(
        new DeclaredFunction(new Typing(forms, result), true, null),
        forms,
        result.text(),
        description,
        body);
  }

  /** A function that may give another result for the same arguments. */
  public static BuiltIn varying(
      String signatures, Result result, String description, @Nullable Implementation body) {
    List<String> forms = List.of(signatures.split("; ", -1));
    return new BuiltIn(
        new DeclaredFunction(new Typing(forms, result), false, null),
        forms,
        result.text(),
        description,
        body);
  }

  /** An operator whose operands and type Calcite's own definition gets right. */
  public static BuiltIn standard(
      SqlOperator operator,
      String syntax,
      String result,
      String description,
      @Nullable Implementation body) {
    return new BuiltIn(operator, List.of(syntax.split("; ", -1)), result, description, body);
  }

  /** An aggregate that Calcite lacks, or types otherwise. */
  public static BuiltIn aggregate(String signatures, Result result, String description) {
    List<String> forms = List.of(signatures.split("; ", -1));
    return new BuiltIn(
        new DeclaredAggregate(new Typing(forms, result)), forms, result.text(), description, null);
  }

  /** For a function with a grammar of its own, which the parser reads as that operator. */
  public BuiltIn parsedAs(SqlOperator parsed, String written) {
    List<String> forms = List.of(written.split("; ", -1));
    Typing typing = ((DeclaredFunction) operator).typing.shownAs(forms);
    return new BuiltIn(
        new DeclaredFunction(typing, true, parsed), forms, result, description, implementation);
  }

  public String name() {
    return operator.getName();
  }
}
