package dev.millrace.api.table.expressions;

/** A value, a condition or an aggregate of the Table API. {@link Expressions} makes them. */
public interface Expression {
  /** The SQL that stands for it where names have the meanings of that scope. */
  String toSql(Scope scope);
}
