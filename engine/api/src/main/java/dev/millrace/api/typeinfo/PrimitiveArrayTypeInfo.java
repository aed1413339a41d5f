package dev.millrace.api.typeinfo;

/** Flink's older names for the types of primitive arrays. */
public final class PrimitiveArrayTypeInfo {
  public static final TypeInformation<byte[]> BYTE_PRIMITIVE_ARRAY_TYPE_INFO =
      TypeInformation.of(byte[].class);
  public static final TypeInformation<int[]> INT_PRIMITIVE_ARRAY_TYPE_INFO =
      TypeInformation.of(int[].class);
  public static final TypeInformation<long[]> LONG_PRIMITIVE_ARRAY_TYPE_INFO =
      TypeInformation.of(long[].class);
  public static final TypeInformation<double[]> DOUBLE_PRIMITIVE_ARRAY_TYPE_INFO =
      TypeInformation.of(double[].class);

  private PrimitiveArrayTypeInfo() {}
}
