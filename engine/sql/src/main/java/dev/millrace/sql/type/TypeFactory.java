package dev.millrace.sql.type;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;

/** Calcite's type factory, with Unicode strings and nullable rows whose fields are not. */
final class TypeFactory extends SqlTypeFactoryImpl {
  TypeFactory() {
    super(new TypeSystem());
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  @Override
  public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
    if (type.isStruct() && type.getStructKind() == StructKind.PEEK_FIELDS_NO_EXPAND) {
      return canonize(new RelRecordType(type.getStructKind(), type.getFieldList(), nullable));
    }
    return super.createTypeWithNullability(type, nullable);
  }
}
