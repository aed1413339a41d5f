package dev.millrace.runtime.stream.serializer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.api.RefusedException;
import dev.millrace.api.tuple.Tuple2;
import dev.millrace.api.tuple.Tuple3;
import dev.millrace.api.typeinfo.TypeExtractor;
import dev.millrace.api.typeinfo.TypeHint;
import dev.millrace.api.typeinfo.TypeInformation;
import dev.millrace.api.typeinfo.Types;
import dev.millrace.api.types.Row;
import dev.millrace.api.types.RowKind;
import dev.millrace.runtime.bytes.ByteReader;
import dev.millrace.runtime.bytes.ByteWriter;
import dev.millrace.runtime.util.Json;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SerializersTest {
  enum Size {
    SMALL,
    LARGE
  }

  enum MoreSizes {
    TINY,
    LARGE,
    SMALL
  }

  record Box<T>(T content, Size size, int count) {}

  record Before(String name, Map<String, List<Instant>> seen, Size size, long total) {}

  record After(long total, int added, MoreSizes size, String name) {}

  record Retyped(int name) {}

  record Holder(Box<Thread> box) {}

  record Chain(Chain next) {}

  static class Account {
    String name;
    List<String> tags = new ArrayList<>();
    int limit = 7;
    Box<Long> box;
  }

  interface Mapper<I, O> extends Function<I, O>, Serializable {}

  static class Pairing<X> implements Mapper<X, Tuple2<X, Long>> {
    @Override
    public Tuple2<X, Long> apply(X value) {
      return Tuple2.of(value, 1L);
    }
  }

  @Test
  void valuesComeBackEqualAndCanBeSkipped() {
    for (Object value :
        List.of(
            "naïve?",
            "half \uD83D",
            -5,
            Long.MIN_VALUE,
            -0.0,
            1.5f,
            'x',
            new BigDecimal("-1.50"),
            new UUID(-1, 2),
            LocalDateTime.of(1, 2, 3, 4, 5, 6, 7),
            Size.LARGE,
            new int[] {1, -2},
            new long[] {1L << 40},
            new double[] {0.5},
            new short[] {3},
            "pair \uD83D\uDE00",
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Berlin]"),
            new byte[] {1},
            new String[][] {{"a", null}},
            Tuple3.of("a", List.of(1L), Set.of(2)),
            Row.ofKind(RowKind.DELETE, 1, Map.of("k", 2.0)),
            new Before(null, Map.of("a", List.of(Instant.EPOCH)), Size.SMALL, 3))) {
      Serializer<Object> serializer = Serializers.of(TypeExtractor.getForObject(value));
      assertThat(serializer.read(written(serializer, value))).isEqualTo(value);
      assertThat(serializer.copy(value)).isEqualTo(value);
      assertThat(serializer.read(written(serializer, null))).isNull();
      ByteReader in = written(serializer, value);
      serializer.schema().skip(in);
      assertThat(in.remaining()).isZero();
    }
  }

  @Test
  void onlyWhatCanChangeIsCopied() {
    Account account = new Account();
    account.tags.add("a");
    account.box = new Box<>(1L, Size.SMALL, 2);
    Account copy = Serializers.of(Types.POJO(Account.class)).copy(account);
    assertThat(copy).usingRecursiveComparison().isEqualTo(account);
    assertThat(copy.tags).isNotSameAs(account.tags);
    assertThat(copy.box).isSameAs(account.box);
  }

  @Test
  void onlyTypesThatAreStoredAlikeShareASerializer() {
    Serializer<?> named = pairWithRow("a");
    assertThat(pairWithRow("a")).isSameAs(named);
    assertThat(pairWithRow("b").schema()).isNotEqualTo(named.schema());
  }

  private static Serializer<?> pairWithRow(String field) {
    return Serializers.of(Types.TUPLE(Types.INT, Types.ROW_NAMED(new String[] {field}, Types.INT)));
  }

  @Test
  void fieldsCanComeAndGo() throws Exception {
    Serializer<Before> old = Serializers.of(TypeInformation.of(Before.class));
    Schema stored = Json.read(Json.write(old.schema()), Schema.class);
    Before value = new Before("n", Map.of("a", List.of(Instant.EPOCH)), Size.SMALL, 3);
    assertThat(
            Serializers.of(TypeInformation.of(After.class))
                .reading(stored)
                .read(written(old, value)))
        .isEqualTo(new After(3, 0, MoreSizes.SMALL, "n"));
    Account account =
        Serializers.of(Types.POJO(Account.class)).reading(stored).read(written(old, value));
    assertThat(List.of(account.name, account.limit)).containsExactly("n", 7);
    assertThatThrownBy(() -> Serializers.of(TypeInformation.of(Retyped.class)).reading(stored))
        .hasMessage("the field 'name' was stored as String and is now Integer");
  }

  @Test
  void keysMayOnlyGainEnumConstants() {
    Serializer<MoreSizes> more = Serializers.forKey(Types.ENUM(MoreSizes.class));
    Serializer<Size> fewer = Serializers.forKey(Types.ENUM(Size.class));
    Serializers.requireSameKeys(more, fewer.schema());
    assertThatThrownBy(() -> Serializers.requireSameKeys(fewer, more.schema()))
        .hasMessageContaining("TINY");
    assertThatThrownBy(() -> Serializers.forKey(TypeInformation.of(Before.class)))
        .hasMessageContaining("'seen'");
  }

  @Test
  void anUnsafeTypeIsRefusedByField() {
    assertThatThrownBy(() -> Serializers.of(TypeInformation.of(Holder.class)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("'box.content' (Thread)");
    assertThatThrownBy(() -> Serializers.of(TypeInformation.of(Chain.class)))
        .hasMessageContaining("'next'");
    assertThatThrownBy(() -> Serializers.of(TypeInformation.of(Tuple2.class)))
        .hasMessageContaining("returns(");
  }

  @Test
  void aFunctionTellsItsResultUnlessJavaErasedIt() {
    Map<Integer, TypeInformation<?>> inputs = Map.of(0, Types.STRING);
    TypeInformation<?> pair = TypeInformation.of(new TypeHint<Tuple2<String, Long>>() {});
    assertThat(pair).isEqualTo(Types.TUPLE(Types.STRING, Types.LONG));
    Mapper<String, Integer> length = String::length;
    Mapper<String, Tuple2<String, Long>> referenced = SerializersTest::pair;
    Mapper<String, Tuple2<String, Long>> lambda = word -> Tuple2.of(word, 1L);
    assertThat(TypeExtractor.ofResult(new Pairing<String>(), Function.class, 1, inputs))
        .isEqualTo(pair);
    assertThat(TypeExtractor.ofResult(length, Function.class, 1, inputs)).isEqualTo(Types.INT);
    assertThat(TypeExtractor.ofResult(referenced, Function.class, 1, inputs)).isEqualTo(pair);
    assertThat(TypeExtractor.ofResult(lambda, Function.class, 1, inputs).missing())
        .contains("erased");
  }

  @Test
  void fieldsAreReachedByNameOrPosition() {
    Account account = new Account();
    account.box = new Box<>(1L, Size.SMALL, 2);
    FieldAccessor content = FieldAccessor.named(Types.POJO(Account.class), "box.content");
    assertThat(content.type()).isEqualTo(Types.LONG);
    assertThat(content.with(account, 5L)).isSameAs(account);
    assertThat(account.box).isEqualTo(new Box<>(5L, Size.SMALL, 2));
    assertThat(FieldAccessor.at(Types.TUPLE(Types.STRING, Types.LONG), 1).get(pair("a")))
        .isEqualTo(1L);
    assertThatThrownBy(() -> FieldAccessor.named(Types.POJO(Account.class), "limti"))
        .hasMessageContaining("Did you mean 'limit'");
  }

  private static Tuple2<String, Long> pair(String word) {
    return Tuple2.of(word, 1L);
  }

  private static <T> ByteReader written(Serializer<T> serializer, T value) {
    ByteWriter out = new ByteWriter();
    serializer.write(value, out);
    return ByteReader.of(out.toArray());
  }
}
