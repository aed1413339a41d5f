package dev.millrace.connectors.parquet;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file's schema.
 *
 * @param definition the least definition level at which it is not NULL, or not empty if it repeats
 * @param repetition how many fields from the root down to it repeat
 * @param chunk the index of a leaf's chunk in a row group
 */
record SchemaNode(
    SchemaElement element, List<SchemaNode> children, int definition, int repetition, int chunk) {
  private static final int MAX_DEPTH = 100;

  static SchemaNode of(List<SchemaElement> elements) {
    return parse(elements.iterator(), 0, 0, new int[1], 0);
  }

  private static SchemaNode parse(
      Iterator<SchemaElement> elements,
      int definedAbove,
      int repeatedAbove,
      int[] leaves,
      int depth) {
    if (!elements.hasNext() || depth > MAX_DEPTH) {
      throw Unreadable.damaged("its schema is not a tree of at most " + MAX_DEPTH + " levels");
    }
    SchemaElement element = elements.next();
    FieldRepetitionType kind =
        depth == 0 ? FieldRepetitionType.REQUIRED : element.getRepetition_type();
    int definition = definedAbove + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
    int repetition = repeatedAbove + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
    List<SchemaNode> children = new ArrayList<>();
    while (children.size() < element.getNum_children()) {
      children.add(parse(elements, definition, repetition, leaves, depth + 1));
    }
    int chunk = children.isEmpty() && element.isSetType() ? leaves[0]++ : -1;
    return new SchemaNode(element, children, definition, repetition, chunk);
  }

  String name() {
    return element.getName();
  }

  boolean isLeaf() {
    return chunk >= 0;
  }

  boolean repeats() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  @Nullable SchemaNode child(String name) {
    return children.stream().filter(it -> it.name().equals(name)).findFirst().orElse(null);
  }

  @Nullable SchemaNode childInAnyCase(String name) {
    SchemaNode exact = child(name);
    return exact != null
        ? exact
        : children.stream().filter(it -> it.name().equalsIgnoreCase(name)).findFirst().orElse(null);
  }
}
