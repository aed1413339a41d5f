package dev.millrace.sql.plan;

import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns one pattern of relational nodes into operators. Translators are asked in a fixed order, and
 * see plans in this form:
 *
 * <ul>
 *   <li>There is no Calc and no Window. Filters sit as low as they can, and unread columns are
 *       gone.
 *   <li>A Project with OVER holds only column references and bare OVER calls, whose partition keys,
 *       order keys and arguments are column references or literals. A Filter on such a call's
 *       result sits right above it.
 *   <li>Sub-queries are joins, also SEMI and ANTI. Conditions hold no SEARCH unless it has many
 *       points. Both sides of an equality between a join's inputs are column references of one
 *       type, apart from nullability.
 *   <li>INTERSECT, EXCEPT and distinct UNION are joins and aggregates.
 *   <li>FOR SYSTEM_TIME AS OF is a {@link TemporalJoin}.
 * </ul>
 */
@FunctionalInterface
public interface Translator {
  /** A stream with the node's columns in order, or null if the pattern does not match. */
  @Nullable PlannedStream translate(RelNode rel, PlanContext context);
}
