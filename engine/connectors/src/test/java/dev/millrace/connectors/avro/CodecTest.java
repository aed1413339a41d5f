package dev.millrace.connectors.avro;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.runtime.bytes.Words;
import java.io.IOException;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class CodecTest {
  @Test
  void refusesAnXzBlockThatAsksForAGibibyteOfDictionary() throws IOException {
    byte[] block = Codec.XZ.compress(new byte[10]);
    // The block's header lies at bytes 12 to 19, with the dictionary's size, and then its checksum.
    block[16] = 36;
    CRC32 checksum = new CRC32();
    checksum.update(block, 12, 8);
    Words.setInt(block, 20, (int) checksum.getValue());
    assertThatThrownBy(() -> Codec.XZ.expand(block)).hasMessageContaining("limit was");
  }
}
