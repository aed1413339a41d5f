package dev.millrace.sql.match;

import dev.millrace.sql.expression.RowFilter;
import java.util.List;
import java.util.function.Supplier;

/**
 * A compiled MATCH_RECOGNIZE.
 *
 * @param definitions one for each variable of the pattern
 * @param measured what the partition keys and the measures are made of
 */
record MatchProgram(RowPattern pattern, List<Definition> definitions, List<Term> measured) {

  record Definition(List<Term> terms, Supplier<RowFilter> condition) {}
}
