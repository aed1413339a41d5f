package dev.millrace.runtime.stream.serializer;

import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The serializers of the types that have no parts. Their names are stored, so they stay. */
@SuppressWarnings({"JavaUtilDate", "JavaInstantGetSecondsGetNano"}) // Users' classes hold these.
final class Scalars {
  private static final Map<Class<?>, Supplier<Serializer<?>>> BY_CLASS = new HashMap<>();
  private static final Map<String, Serializer<?>> BY_NAME = new HashMap<>();

  static {
    whole("Boolean", Boolean.class, value -> value ? 1 : 0, stored -> stored != 0);
    whole("Byte", Byte.class, value -> value, stored -> (byte) stored);
    whole("Short", Short.class, value -> value, stored -> (short) stored);
    whole("Character", Character.class, value -> value, stored -> (char) stored);
    add(Integer.class, Scalar.OfInteger::new);
    add(Long.class, Scalar.OfLong::new);
    add(Double.class, Scalar.OfDouble::new);
    whole("Float", Float.class, Float::floatToIntBits, bits -> Float.intBitsToFloat((int) bits));
    whole("LocalDate", LocalDate.class, LocalDate::toEpochDay, LocalDate::ofEpochDay);
    whole("LocalTime", LocalTime.class, LocalTime::toNanoOfDay, LocalTime::ofNanoOfDay);
    add(
        "Void",
        Void.class,
        true,
        (value, out) -> {},
        in -> {
          throw new IllegalStateException("A Void is always null");
        });
    add(
        "String",
        CharSequence.class,
        false,
        (value, out) -> Texts.write(value.toString(), out),
        Texts::read);
    add(String.class, Scalar.OfString::new);
    add(
        "bytes",
        ByteBuffer.class,
        false,
        (value, out) -> {
          byte[] bytes = new byte[value.remaining()];
          value.duplicate().get(bytes);
          writeBytes(bytes, out);
        },
        in -> ByteBuffer.wrap(in.readSized()));
    add("bytes", byte[].class, false, Scalars::writeBytes, ByteReader::readSized);
    add(
        "BigInteger",
        BigInteger.class,
        true,
        (value, out) -> writeBytes(value.toByteArray(), out),
        in -> new BigInteger(in.readSized()));
    add(
        "BigDecimal",
        BigDecimal.class,
        true,
        (value, out) -> {
          writeBytes(value.unscaledValue().toByteArray(), out);
          out.writeVarLong(value.scale());
        },
        in -> new BigDecimal(new BigInteger(in.readSized()), in.readVarInt()));
    pair(
        "Instant",
        Instant.class,
        true,
        Instant::getEpochSecond,
        Instant::getNano,
        Instant::ofEpochSecond);
    pair(
        "Duration",
        Duration.class,
        true,
        Duration::getSeconds,
        Duration::getNano,
        Duration::ofSeconds);
    pair(
        "UUID",
        UUID.class,
        true,
        UUID::getMostSignificantBits,
        UUID::getLeastSignificantBits,
        UUID::new);
    pair(
        "LocalDateTime",
        LocalDateTime.class,
        true,
        value -> value.toEpochSecond(ZoneOffset.UTC),
        LocalDateTime::getNano,
        (seconds, nanos) -> LocalDateTime.ofEpochSecond(seconds, (int) nanos, ZoneOffset.UTC));
    pair(
        "SqlTimestamp",
        Timestamp.class,
        false,
        value -> value.toInstant().getEpochSecond(),
        Timestamp::getNanos,
        (seconds, nanos) -> Timestamp.from(Instant.ofEpochSecond(seconds, nanos)));
    date("Date", Date.class, Date::new);
    date("SqlDate", java.sql.Date.class, java.sql.Date::new);
    date("SqlTime", Time.class, Time::new);
    text("OffsetDateTime", OffsetDateTime.class, OffsetDateTime::parse);
    text("ZonedDateTime", ZonedDateTime.class, ZonedDateTime::parse);
    text("Period", Period.class, Period::parse);
  }

  private interface FromPair<T> {
    T make(long first, long second);
  }

  private Scalars() {}

  static @Nullable Serializer<?> of(Class<?> type) {
    Supplier<Serializer<?>> known = BY_CLASS.get(type);
    return known == null ? null : known.get();
  }

  static Serializer<?> named(String name) {
    return Objects.requireNonNull(BY_NAME.get(name), name);
  }

  private static void writeBytes(byte[] bytes, ByteWriter out) {
    out.writeSized(bytes, 0, bytes.length);
  }

  private static <T> void whole(
      String name, Class<T> type, ToLongFunction<T> to, LongFunction<T> from) {
    add(
        name,
        type,
        true,
        (value, out) -> out.writeVarLong(to.applyAsLong(value)),
        in -> from.apply(in.readVarLong()));
  }

  private static <T extends Date> void date(String name, Class<T> type, LongFunction<T> from) {
    add(
        name,
        type,
        false,
        (value, out) -> out.writeVarLong(value.getTime()),
        in -> from.apply(in.readVarLong()));
  }

  private static <T> void text(String name, Class<T> type, Function<String, T> parse) {
    add(
        name,
        type,
        true,
        (value, out) -> Texts.write(value.toString(), out),
        in -> parse.apply(Texts.read(in)));
  }

  private static <T> void pair(
      String name,
      Class<T> type,
      boolean immutable,
      ToLongFunction<T> first,
      ToLongFunction<T> second,
      FromPair<T> from) {
    add(
        name,
        type,
        immutable,
        (value, out) -> {
          out.writeVarLong(first.applyAsLong(value));
          out.writeVarLong(second.applyAsLong(value));
        },
        in -> from.make(in.readVarLong(), in.readVarLong()));
  }

  private static <T> void add(
      String name,
      Class<T> type,
      boolean immutable,
      BiConsumer<T, ByteWriter> write,
      Function<ByteReader, T> read) {
    add(
        type,
        () ->
            new Scalar<T>(name, immutable) {
              @Override
              void writeValue(T value, ByteWriter out) {
                write.accept(value, out);
              }

              @Override
              T readValue(ByteReader in) {
                return read.apply(in);
              }
            });
  }

  /**
   * One instance for all threads might share its cache line with what one of them keeps writing.
   */
  private static <T> void add(Class<T> type, Supplier<Scalar<T>> instances) {
    Scalar<T> serializer = instances.get();
    BY_CLASS.put(type, instances::get);
    BY_NAME.put(serializer.schema().kind(), serializer);
  }
}
