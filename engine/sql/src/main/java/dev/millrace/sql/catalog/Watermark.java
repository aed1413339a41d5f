package dev.millrace.sql.catalog;

import org.apache.calcite.rex.RexNode;

/**
 * A table's WATERMARK clause.
 *
 * @param column the index of the event-time column among all declared columns
 * @param expression refers to declared columns, computed ones too, by their index
 * @param sql the expression as it was written
 */
public record Watermark(int column, RexNode expression, String sql) {}
