package dev.millrace.connectors.csv;

import dev.millrace.connectors.format.ParseErrors;
import dev.millrace.connectors.option.Options;
import dev.millrace.connectors.text.DecimalText;
import dev.millrace.connectors.text.TimeSpelling;
import org.jspecify.annotations.Nullable;

/** The options of the CSV format. */
final class CsvSettings {
  static final String DELIMITER = "field-delimiter";
  static final String QUOTE = "quote-character";
  static final String NO_QUOTES = "disable-quote-character";
  static final String IGNORE_FIRST_LINE = "ignore-first-line";
  static final String IGNORE_EXTRA_FIELDS = "ignore-trailing-unmappable";
  static final String FAIL_ON_MISSING = "fail-on-missing-columns";
  static final String NULL_LITERAL = "null-literal";

  final Options options;

  /** One character. */
  final String delimiter;

  /** One character, or empty if there is none. */
  final String quote;

  /** One character, or empty if there is none. */
  final String escape;

  final String elementDelimiter;
  final @Nullable String nullLiteral;
  final boolean allowComments;
  final boolean ignoreFirstLine;
  final boolean trimSpaces;
  final boolean ignoreExtraFields;
  final boolean allowTrailingComma;
  final boolean failOnMissingColumns;
  final boolean emptyIsNull;
  final DecimalText decimals;
  final DecimalText messageDecimals;
  final ParseErrors errors;
  final TimeSpelling times;

  CsvSettings(Options options) {
    this.options = options;
    delimiter = character(options, DELIMITER, unescape(options.text(DELIMITER, ",")));
    boolean unquoted = options.flag(NO_QUOTES, false);
    if (unquoted && options.text(QUOTE) != null) {
      throw options.invalid(QUOTE, "cannot be set along with '" + options.key(NO_QUOTES) + "'");
    }
    quote = unquoted ? "" : character(options, QUOTE, options.text(QUOTE, "\""));
    String escapeOption = options.text("escape-character");
    String escapeCharacter =
        escapeOption == null ? "" : character(options, "escape-character", escapeOption);
    // A quote escapes itself anyway.
    escape = escapeCharacter.equals(quote) ? "" : escapeCharacter;
    if (delimiter.equals(quote) || delimiter.equals(escape)) {
      throw options.invalid(DELIMITER, "must differ from the quote and escape characters");
    }
    elementDelimiter = options.text("array-element-delimiter", ";");
    if (elementDelimiter.isEmpty()) {
      throw options.invalid("array-element-delimiter", "must not be empty");
    }
    nullLiteral = options.text(NULL_LITERAL);
    allowComments = options.flag("allow-comments", false);
    ignoreFirstLine = options.flag(IGNORE_FIRST_LINE, false);
    trimSpaces = options.flag("trim-spaces", false);
    ignoreExtraFields = options.flag(IGNORE_EXTRA_FIELDS, false);
    allowTrailingComma = options.flag("allow-trailing-comma", true);
    failOnMissingColumns = options.flag(FAIL_ON_MISSING, false);
    emptyIsNull = options.flag("empty-string-as-null", false);
    decimals =
        options.flag("write-bigdecimal-in-scientific-notation", true)
            ? DecimalText.STRIPPED
            : DecimalText.STRIPPED_PLAIN;
    messageDecimals =
        options.flag("write-bigdecimal-in-scientific-notation", false)
            ? DecimalText.STRIPPED
            : DecimalText.FULL_PLAIN;
    errors = ParseErrors.of(options);
    times = TimeSpelling.of(options);
  }

  private static String character(Options options, String name, String value) {
    if (value.length() != 1 || value.equals("\n") || value.equals("\r")) {
      throw options.invalid(name, "must be one character, and not a line end");
    }
    return value;
  }

  /** SQL strings have no escapes, so the delimiter takes Java's. */
  private static String unescape(String value) {
    if (value.matches("\\\\u\\p{XDigit}{4}")) {
      return Character.toString(Integer.parseInt(value.substring(2), 16));
    }
    return value.matches("\\\\([btnfr\"'\\\\]|[0-7]{1,3})") ? value.translateEscapes() : value;
  }
}
