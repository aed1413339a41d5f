package dev.millrace.api.table.windows;

import dev.millrace.api.table.expressions.Expression;

/** A window for {@code aggregate.over($(alias))}. {@link Over} makes them. */
public record OverWindow(String alias, Expression definition) {}
