package dev.millrace.sql.join;

import dev.millrace.runtime.row.DataType;
import dev.millrace.sql.expression.RowFilter;
import dev.millrace.sql.stored.RowLayout;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One input of a join.
 *
 * @param stored the columns that are kept: all, or on the right of a semi or anti join those that
 *     the condition reads
 * @param joinable fails the rows that no row can match, such as those with a null key
 */
record JoinSide(
    List<DataType> types,
    int[] keys,
    int[] stored,
    RowLayout layout,
    @Nullable Supplier<RowFilter> joinable,
    boolean updating,
    long ttlMillis) {}
