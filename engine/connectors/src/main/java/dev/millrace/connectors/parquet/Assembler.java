package dev.millrace.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts nested values together from the entries of their leaves. */
abstract class Assembler {
  /** Each leaf below has one entry even where the value is NULL or empty. */
  final List<Leaf> leaves = new ArrayList<>();

  abstract @Nullable Object next() throws IOException;

  int definition() throws IOException {
    return leaves.get(0).nextDefinition();
  }

  void skip() throws IOException {
    for (Leaf leaf : leaves) {
      leaf.next();
    }
  }

  /** A value that is not nested. */
  static final class Leaf extends Assembler {
    private static final int ENTRIES_AT_ONCE = 1024;

    private final LeafReader reader;
    private Vector values = new LongVector(new long[0], null);
    private int count;
    private int at;

    Leaf(LeafReader reader) {
      this.reader = reader;
      leaves.add(this);
    }

    private boolean hasNext() throws IOException {
      if (at == count && reader.available() > 0) {
        count = Math.min(ENTRIES_AT_ONCE, reader.available());
        values = reader.read(count);
        at = 0;
      }
      return at < count;
    }

    private int requireNext() throws IOException {
      if (!hasNext()) {
        throw Unreadable.damaged("a column has fewer rows than its row group");
      }
      return at;
    }

    int nextDefinition() throws IOException {
      int entry = requireNext();
      return reader.definitions[entry];
    }

    boolean continues(int repetition) throws IOException {
      return hasNext() && reader.repetitions[at] == repetition;
    }

    @Override
    @Nullable Object next() throws IOException {
      int entry = requireNext();
      at++;
      return values.get(entry);
    }
  }

  /** A ROW, or an entry of a map. A field that the file lacks is null. */
  static final class Row extends Assembler {
    private final int definedAt;
    private final List<@Nullable Assembler> fields;

    Row(int definedAt, List<@Nullable Assembler> fields) {
      this.definedAt = definedAt;
      this.fields = fields;
      for (Assembler field : fields) {
        leaves.addAll(field == null ? List.of() : field.leaves);
      }
    }

    @Override
    @Nullable Object next() throws IOException {
      if (definition() < definedAt) {
        skip();
        return null;
      }
      @Nullable Object[] values = new Object[fields.size()];
      for (int i = 0; i < values.length; i++) {
        Assembler field = fields.get(i);
        values[i] = field == null ? null : field.next();
      }
      return Arrays.asList(values);
    }
  }

  /** An ARRAY, or a MAP whose elements are rows of a key and a value. */
  static final class Repeated extends Assembler {
    /** The most elements of one value. */
    private static final int MAX_ELEMENTS = 4 << 20;

    private final SchemaNode repeated;
    private final Assembler element;
    private final boolean isMap;

    Repeated(SchemaNode repeated, Assembler element, boolean isMap) {
      this.repeated = repeated;
      this.element = element;
      this.isMap = isMap;
      leaves.addAll(element.leaves);
    }

    @Override
    @Nullable Object next() throws IOException {
      int definition = definition();
      if (definition < repeated.definition()) {
        skip();
        boolean isNull = definition < repeated.definition() - 1;
        return isNull ? null : isMap ? new LinkedHashMap<>() : new ArrayList<>();
      }
      List<@Nullable Object> elements = new ArrayList<>();
      do {
        if (elements.size() == MAX_ELEMENTS) {
          throw new Unreadable(
              "A value has more than the limit of %d elements. Split it between rows."
                  .formatted(MAX_ELEMENTS));
        }
        elements.add(element.next());
      } while (leaves.get(0).continues(repeated.repetition()));
      if (!isMap) {
        return elements;
      }
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Object entry : elements) {
        List<?> pair = (List<?>) requireNonNull(entry);
        map.put(pair.get(0), pair.get(1));
      }
      return map;
    }
  }
}
