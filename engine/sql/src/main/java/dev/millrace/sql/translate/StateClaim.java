package dev.millrace.sql.translate;

import dev.millrace.sql.parser.Place;
import dev.millrace.sql.plan.Lineage;
import dev.millrace.sql.plan.StateDeclaration;
import org.jspecify.annotations.Nullable;

/**
 * A node's wish for a state id.
 *
 * @param id what it gets unless another node asks for the same
 * @param name from a STATE_NAME hint
 * @param input what is known of the rows that the state is made of
 */
record StateClaim(
    String id, @Nullable String name, StateDeclaration declaration, Lineage input, Place place) {}
