package dev.millrace.connectors.format;

import dev.millrace.connectors.option.Options;
import dev.millrace.runtime.row.Field;
import dev.millrace.runtime.table.ChangeMode;
import dev.millrace.runtime.table.OptionException;
import dev.millrace.runtime.util.JarLoader;
import dev.millrace.runtime.util.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code format} option, found through {@link java.util.ServiceLoader}. A format
 * turns bytes into rows and back, and does not know where the bytes come from.
 *
 * <p>Both methods get the options under the format's name. As one table can be read and written,
 * each asks for all of them. They refuse columns that the format cannot carry.
 */
public interface Format {
  String name();

  Decoding decoding(List<Field> columns, Options options);

  Encoding encoding(List<Field> columns, Options options);

  /** For records that travel one by one, where they differ from the lines of a file. */
  default Encoding messageEncoding(List<Field> columns, Options options) {
    return encoding(columns, options);
  }

  /** Null if a file of such lines must be read from its start, and by one subtask. */
  default @Nullable RecordStarts recordStarts(Options options) {
    return null;
  }

  /** The format that the given option names. */
  static Format named(Options options, String option) {
    Map<String, Format> formats = new TreeMap<>();
    JarLoader.services(Format.class).forEach(format -> formats.put(format.name(), format));
    String choices = "one of '" + String.join("', '", formats.keySet()) + "'";
    String name = options.required(option, choices);
    Format format = formats.get(name);
    if (format == null) {
      throw new OptionException(
          options.key(option),
          "The format '%s' is not supported. Use %s.%s"
              .formatted(name, choices, Suggestions.didYouMean(name, formats.keySet())));
    }
    return format;
  }

  /**
   * How one table is read.
   *
   * @param metadata what the format offers to metadata columns. A decoder is asked for the first of
   *     them by the index that follows the last column's, and so on.
   */
  record Decoding(ChangeMode changeMode, List<Field> metadata, DecoderFactory decoders) {
    public Decoding(ChangeMode changeMode, DecoderFactory decoders) {
      this(changeMode, List.of(), decoders);
    }
  }

  /** How one table is written: APPEND or RETRACT, and an encoder for each thread. */
  record Encoding(ChangeMode changeMode, Supplier<Encoder> encoders) {}

  /** Makes a decoder for each thread. */
  @FunctionalInterface
  interface DecoderFactory {
    /** A decoder whose rows hold the columns at the given distinct indexes. */
    Decoder create(int[] wanted, Notices notices);
  }
}
