package dev.millrace.sql.catalog;

import dev.millrace.sql.parser.OnConflict;
import dev.millrace.sql.parser.Place;
import org.apache.calcite.rel.RelNode;

/**
 * One INSERT, CREATE TABLE AS or bare SELECT.
 *
 * @param query validated, with views expanded; its fields match the sink's physical columns in
 *     number and order, and can be cast to their types
 * @param sink with OPTIONS hints applied
 */
public record Insert(
    RelNode query, CatalogTable sink, Settings settings, Place place, OnConflict onConflict) {
  public Insert(RelNode query, CatalogTable sink, Settings settings, Place place) {
    this(query, sink, settings, place, OnConflict.DEDUPLICATE);
  }
}
