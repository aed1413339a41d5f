package dev.millrace.api.state;

import dev.millrace.api.typeinfo.TypeInformation;

/** Declares a {@link MapState} or a {@link BroadcastState}. */
public class MapStateDescriptor<K, V> extends StateDescriptor<MapState<K, V>, V> {
  private final TypeInformation<K> keyType;

  public MapStateDescriptor(String name, TypeInformation<K> keyType, TypeInformation<V> valueType) {
    super(name, valueType);
    this.keyType = keyType;
  }

  public MapStateDescriptor(String name, Class<K> keyType, Class<V> valueType) {
    this(name, TypeInformation.of(keyType), TypeInformation.of(valueType));
  }

  public TypeInformation<K> keyType() {
    return keyType;
  }
}
