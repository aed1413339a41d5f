package dev.millrace.sql.function.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.runtime.row.DataType;
import dev.millrace.runtime.row.Layout;
import dev.millrace.sql.function.term.Term;
import dev.millrace.sql.function.term.Value;
import dev.millrace.sql.type.DecimalTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whichever of longs and BigDecimals the types pick, the result is that of exact arithmetic. */
class DecimalArithmeticTest {
  private final Random random = new Random(1);
  private final Conversions conversions = new Conversions(ZoneOffset.UTC);

  @Test
  void operatorsCastsAndComparisonsAreExact() {
    for (int i = 0; i < 5000; i++) {
      DataType leftType = type();
      DataType rightType = type();
      BigDecimal a = number(leftType);
      BigDecimal b = number(rightType);
      Value left = Value.constant(held(a, leftType), leftType);
      Value right = Value.constant(held(b, rightType), rightType);

      DataType sum = DecimalTypes.plus(leftType, rightType);
      check(Arithmetic.PLUS.apply(left, right, sum), a.add(b), sum);
      check(Arithmetic.MINUS.apply(left, right, sum), a.subtract(b), sum);
      DataType product = DecimalTypes.times(leftType, rightType);
      check(Arithmetic.TIMES.apply(left, right, product), a.multiply(b), product);
      if (b.signum() != 0) {
        DataType quotient = DecimalTypes.quotient(leftType, rightType);
        BigDecimal exact = a.divide(b, new MathContext(200));
        check(Arithmetic.DIVIDE.apply(left, right, quotient), exact, quotient);
        DataType rest = DecimalTypes.remainder(leftType, rightType);
        check(Arithmetic.REMAINDER.apply(left, right, rest), a.remainder(b), rest);
      }
      check(conversions.cast(left, rightType).term(), a, rightType);
      assertThat(conversions.cast(left, DataType.DOUBLE).term().value())
          .isEqualTo(Double.valueOf(a.toString()));
      assertThat(conversions.cast(left, DataType.STRING).term().value())
          .hasToString(a.toPlainString());
      assertThat(new Comparing(conversions).less(left, right).value())
          .isEqualTo(a.compareTo(b) < 0);
    }
  }

  private static void check(Term folded, BigDecimal exact, DataType type) {
    assertThat(folded.isConstant()).isTrue();
    assertThat(folded.value()).as("%s as %s", exact, type).isEqualTo(held(exact, type));
  }

  private static Object held(BigDecimal value, DataType type) {
    BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
    if (rounded.precision() > type.precision()) {
      return null;
    }
    return type.layout() == Layout.LONG ? (Object) rounded.unscaledValue().longValue() : rounded;
  }

  private DataType type() {
    int precision = 1 + random.nextInt(random.nextBoolean() ? 19 : 38);
    return DataType.decimal(precision, random.nextInt(precision + 1));
  }

  private BigDecimal number(DataType type) {
    BigInteger limit = BigInteger.TEN.pow(random.nextInt(type.precision()) + 1);
    BigInteger size =
        random.nextInt(4) == 0
            ? BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE)
            : new BigInteger(130, random).mod(limit);
    return new BigDecimal(random.nextBoolean() ? size : size.negate(), type.scale());
  }
}
