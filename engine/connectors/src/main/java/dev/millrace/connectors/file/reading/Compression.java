package dev.millrace.connectors.file.reading;

import dev.millrace.connectors.store.FileStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** How a file of lines is packed, which its extension tells. */
enum Compression {
  NONE,
  GZIP,
  DEFLATE,
  BZIP2,
  XZ,
  ZSTD,
  ZIP;

  private static final int BUFFER_BYTES = 1 << 16;

  /** Enough for the strongest preset. */
  private static final int XZ_MEMORY_KIB = 80 << 10;

  static Compression of(String path) {
    String name = FileStore.name(path);
    int dot = name.lastIndexOf('.');
    return switch (dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT)) {
      case "gz", "gzip" -> GZIP;
      case "deflate" -> DEFLATE;
      case "bz2" -> BZIP2;
      case "xz" -> XZ;
      case "zst", "zstd" -> ZSTD;
      case "zip" -> ZIP;
      default -> NONE;
    };
  }

  /** Packed files that were joined end to end are read to the last. */
  InputStream unpack(InputStream packed) throws IOException {
    return Libraries.unpack(this, new BufferedInputStream(packed, BUFFER_BYTES));
  }

  /** Apart, so that plain files load none of them. */
  private static final class Libraries {
    static InputStream unpack(Compression compression, InputStream in) throws IOException {
      return switch (compression) {
        case NONE -> in;
        // The JDK's takes a failure between two members for the end of the file.
        case GZIP ->
            GzipCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
        case DEFLATE -> new InflaterInputStream(in);
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case XZ -> new XZInputStream(in, XZ_MEMORY_KIB);
        case ZSTD -> new ZstdFrames(in);
        case ZIP -> throw new IOException("zip archives are not supported. Unpack it, or use gzip");
      };
    }
  }
}
