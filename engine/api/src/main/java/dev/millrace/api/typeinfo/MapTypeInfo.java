package dev.millrace.api.typeinfo;

import java.util.List;
import java.util.Map;

/** What {@link Types#MAP} gives, by its older name. */
public final class MapTypeInfo<K, V> extends TypeInformation<Map<K, V>> {
  public MapTypeInfo(Class<K> key, Class<V> value) {
    this(TypeInformation.of(key), TypeInformation.of(value));
  }

  public MapTypeInfo(TypeInformation<K> key, TypeInformation<V> value) {
    super(Types.MAP(key, value).getTypeClass(), List.of(key, value), List.of(), null);
  }
}
