package dev.millrace.runtime.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ByteWriterTest {
  @Test
  void numbersOfEachWidthComeBack() {
    ByteWriter out = new ByteWriter(0);
    for (int bits = 0; bits < Long.SIZE; bits++) {
      for (long number : new long[] {1L << bits, (1L << bits) - 1, -1L << bits, ~(1L << bits)}) {
        out.reset().writeVarLong(number);
        ByteReader in = ByteReader.of(out.toArray());
        assertThat(in.readVarLong()).isEqualTo(number);
        assertThat(in.remaining()).isZero();
      }
    }
  }

  @Test
  void theStoredFormOfNumbersStays() {
    ByteWriter out = new ByteWriter();
    out.writeVarLong(-64);
    out.writeVarLong(150);
    assertThat(out.toArray()).containsExactly(0x7F, 0xAC, 0x02);
  }

  @Test
  void moreThanAnArrayHoldsIsRefusedByItsSize() {
    ByteWriter out = new ByteWriter();
    out.writeByte(1);
    assertThatThrownBy(() -> out.reserve(Integer.MAX_VALUE))
        .hasMessageContaining("2147483648 bytes, and the limit is 2 GiB");
  }
}
