package dev.millrace.sql.script;

import dev.millrace.api.MillraceException;
import dev.millrace.sql.parser.Fragment;
import dev.millrace.sql.parser.Place;
import dev.millrace.sql.parser.ScriptException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteException;

/** Gives every failure of a step its place in the script. */
final class Blame {
  /** Plans keep no positions, but refusals name a 'column' or a FUNCTION that the query spells. */
  private static final Pattern NAME = Pattern.compile("'([^'\\s]+)'|\\b([A-Z][A-Z_\\d]{2,})\\b");

  private Blame() {}

  /** {@code queries} are those that the step works on, and may grow while it runs. */
  static <T> T on(Place place, List<Fragment> queries, Supplier<T> step) {
    try {
      return step.get();
    } catch (ScriptException placed) {
      for (int i = 0; i < queries.size(); i++) {
        if (queries.get(i).place().equals(placed.place())) {
          throw narrow(placed.place(), queries.subList(i, queries.size()), placed.problem());
        }
      }
      throw placed;
    } catch (MillraceException | CalciteException refusal) {
      throw narrow(place, queries, String.valueOf(refusal.getMessage()));
    } catch (StackOverflowError tooDeep) {
      throw place.refuse("The statement nests too deeply to be planned. Split it into several.");
    } catch (RuntimeException | AssertionError unforeseen) {
      // Calcite reports much of what it does not support in this way, and wraps what we throw.
      Throwable cause = unforeseen;
      while (cause.getCause() != null && !(cause instanceof MillraceException)) {
        cause = cause.getCause();
      }
      if (cause instanceof ScriptException placed) {
        throw placed;
      }
      String detail = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
      ScriptException refusal =
          cause instanceof MillraceException
              ? narrow(place, queries, detail)
              : place.refuse(
                  "This statement cannot be planned (%.200s). Try to write it another way."
                      .formatted(cause.getMessage() == null ? "no cause is known" : detail));
      refusal.addSuppressed(unforeseen);
      throw refusal;
    }
  }

  private static ScriptException narrow(Place place, List<Fragment> queries, String message) {
    int causeEnd = message.indexOf(". ");
    return NAME.matcher(causeEnd < 0 ? message : message.substring(0, causeEnd))
        .results()
        .map(name -> name.group(1) == null ? name.group(2) : name.group(1))
        .flatMap(name -> queries.stream().map(query -> query.find(name)))
        .flatMap(Optional::stream)
        .findFirst()
        .orElse(place)
        .refuse(message);
  }
}
