package dev.millrace.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.connectors.format.FileFormat;
import dev.millrace.runtime.bytes.Words;
import dev.millrace.runtime.row.BytesVector;
import dev.millrace.runtime.row.DoubleVector;
import dev.millrace.runtime.row.Layout;
import dev.millrace.runtime.row.LongVector;
import dev.millrace.runtime.row.ObjectVector;
import dev.millrace.runtime.row.Vector;
import dev.millrace.runtime.row.VectorBuilder;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Function;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of one leaf of the schema. A page's values, or its dictionary's, are converted
 * all at once, and each batch selects from them, so strings are never copied.
 */
final class LeafReader {
  private static final Vector BOOLEANS = new LongVector(new long[] {0, 1}, null);

  final SchemaNode node;

  /** The levels of the entries that were last read. */
  int[] definitions = new int[0];

  int[] repetitions = new int[0];

  private final Layout layout;
  private final Function<Values, Vector> conversion;
  private int[] indexes = new int[0];
  private @Nullable Pages pages;
  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private long leftInChunk;
  private int leftInPage;
  private @Nullable Values dictionary;
  private Values values = new Values(BOOLEANS, 0);
  private @Nullable Hybrid definitionRuns;
  private @Nullable Hybrid repetitionRuns;
  private @Nullable Hybrid indexRuns;
  private int nextValue;
  private long dictionaryBytes;
  private long pageBytes;

  LeafReader(SchemaNode node, Layout layout, Function<Values, Vector> conversion) {
    this.node = node;
    this.layout = layout;
    this.conversion = conversion;
  }

  void begin(FileFormat.Input file, ColumnMetaData chunk) throws IOException {
    close();
    pages = new Pages(file, chunk);
    codec = chunk.getCodec();
    leftInChunk = chunk.getNum_values();
    leftInPage = 0;
    dictionary = null;
  }

  long memoryBytes() {
    return dictionaryBytes + pageBytes;
  }

  /** How many entries can be read at once; zero at the end of the chunk. */
  int available() throws IOException {
    while (leftInPage == 0 && leftInChunk > 0) {
      load(requireNonNull(pages).next());
      leftInChunk -= leftInPage;
      if (leftInChunk <= 0) {
        close();
      }
    }
    return leftInPage;
  }

  /** A value for each entry, which is NULL unless it is wholly defined. */
  Vector read(int count) {
    if (indexes.length < count) {
      indexes = new int[count];
      definitions = new int[count];
      repetitions = new int[count];
    }
    leftInPage -= count;
    if (repetitionRuns != null) {
      repetitionRuns.read(repetitions, count);
    }
    int defined = count;
    int full = node.definition();
    if (definitionRuns != null) {
      definitionRuns.read(definitions, count);
      for (int i = 0; i < count; i++) {
        defined -= definitions[i] == full ? 0 : 1;
      }
    }
    if (defined == 0) {
      return nulls(layout, count);
    }
    readIndexes(defined);
    if (defined == count) {
      return values.vector().select(indexes, count);
    }
    boolean[] nulls = new boolean[count];
    for (int i = count - 1; i >= 0; i--) {
      nulls[i] = definitions[i] != full;
      indexes[i] = nulls[i] ? 0 : indexes[--defined];
    }
    return withNulls(values.vector().select(indexes, count), nulls);
  }

  private void readIndexes(int count) {
    if (indexRuns == null) {
      Objects.checkFromIndexSize(nextValue, count, values.count());
      for (int i = 0; i < count; i++) {
        indexes[i] = nextValue + i;
      }
      nextValue += count;
    } else {
      indexRuns.read(indexes, count);
      for (int i = 0, size = values.count(); i < count; i++) {
        Objects.checkIndex(indexes[i], size);
      }
    }
  }

  static Vector nulls(Layout layout, int count) {
    VectorBuilder builder = new VectorBuilder(layout, 1);
    builder.addNull();
    return builder.build().select(new int[count], count);
  }

  private static Vector withNulls(Vector vector, boolean[] nulls) {
    if (vector instanceof LongVector longs) {
      return new LongVector(longs.values, nulls);
    } else if (vector instanceof DoubleVector doubles) {
      return new DoubleVector(doubles.values, nulls);
    } else if (vector instanceof BytesVector bytes) {
      for (int i = 0; i < nulls.length; i++) {
        bytes.lengths[i] = nulls[i] ? 0 : bytes.lengths[i];
      }
      return new BytesVector(bytes.data, bytes.starts, bytes.lengths, nulls);
    }
    @Nullable Object[] objects = ((ObjectVector) vector).values;
    for (int i = 0; i < nulls.length; i++) {
      objects[i] = nulls[i] ? null : objects[i];
    }
    return new ObjectVector(objects, nulls);
  }

  private void load(Pages.Page page) {
    PageHeader header = page.header();
    int size = header.getUncompressed_page_size();
    if (header.isSetDictionary_page_header()) {
      byte[] data = Codecs.unpack(codec, page.bytes(), 0, size);
      dictionary =
          decode(Encoding.PLAIN, data, 0, header.getDictionary_page_header().getNum_values());
      dictionaryBytes = size + (long) Long.BYTES * dictionary.count();
    } else if (header.isSetData_page_header()) {
      loadFirstVersion(header.getData_page_header(), Codecs.unpack(codec, page.bytes(), 0, size));
    } else if (header.isSetData_page_header_v2()) {
      loadSecondVersion(header.getData_page_header_v2(), page.bytes(), size);
    }
  }

  private void loadFirstVersion(DataPageHeader header, byte[] data) {
    int at = 0;
    if (node.repetition() > 0) {
      repetitionRuns =
          sizedRuns(data, at, node.repetition(), header.getRepetition_level_encoding());
      at += Integer.BYTES + Words.getInt(data, at);
    }
    if (node.definition() > 0) {
      definitionRuns =
          sizedRuns(data, at, node.definition(), header.getDefinition_level_encoding());
      at += Integer.BYTES + Words.getInt(data, at);
    }
    loadValues(header.getEncoding(), data, at, header.getNum_values());
  }

  /** Its levels are never compressed. */
  private void loadSecondVersion(DataPageHeaderV2 header, byte[] bytes, int size) {
    int middle = header.getRepetition_levels_byte_length();
    int end = middle + header.getDefinition_levels_byte_length();
    if (node.repetition() > 0) {
      repetitionRuns = new Hybrid(bytes, 0, middle, Hybrid.widthOf(node.repetition()));
    }
    if (node.definition() > 0) {
      definitionRuns = new Hybrid(bytes, middle, end, Hybrid.widthOf(node.definition()));
    }
    CompressionCodec used = header.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED;
    loadValues(
        header.getEncoding(),
        Codecs.unpack(used, bytes, end, size - end),
        0,
        header.getNum_values());
  }

  private static Hybrid sizedRuns(byte[] data, int at, int largest, Encoding encoding) {
    if (encoding != Encoding.RLE) {
      throw new Unreadable(
          "Levels in the encoding " + encoding + " are not supported. Write it anew.");
    }
    int from = at + Integer.BYTES;
    return new Hybrid(data, from, from + Words.getInt(data, at), Hybrid.widthOf(largest));
  }

  private void loadValues(Encoding encoding, byte[] data, int from, int entries) {
    leftInPage = Objects.checkIndex(entries, Integer.MAX_VALUE);
    nextValue = 0;
    indexRuns = null;
    pageBytes = data.length;
    if (from == data.length) {
      values = new Values(BOOLEANS, 0);
    } else if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      // A chunk of NULLs may have no dictionary.
      values = dictionary == null ? new Values(BOOLEANS, 0) : dictionary;
      indexRuns = new Hybrid(data, from + 1, data.length, data[from]);
    } else if (encoding == Encoding.RLE) {
      values = new Values(BOOLEANS, 2);
      indexRuns = sizedRuns(data, from, 1, encoding);
    } else {
      values = decode(encoding, data, from, entries);
      pageBytes += (long) Long.BYTES * values.count();
    }
  }

  private Values decode(Encoding encoding, byte[] data, int from, int most) {
    Values stored = Values.decode(node.element(), encoding, data, from, most);
    return new Values(conversion.apply(stored), stored.count());
  }

  void close() throws IOException {
    if (pages != null) {
      pages.close();
      pages = null;
    }
  }
}
