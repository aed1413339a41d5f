package dev.millrace.api.state;

import dev.millrace.api.typeinfo.TypeInformation;
import java.io.Serializable;
import java.util.Objects;

/**
 * Declares a state by a name that is its own within the operator, and by the type of its values.
 */
@SuppressWarnings("unused") // The kind of state types what a store returns for this.
public abstract class StateDescriptor<S extends State, T> implements Serializable {
  private final String name;
  private final TypeInformation<T> valueType;
  private StateTtlConfig ttl = StateTtlConfig.DISABLED;

  StateDescriptor(String name, TypeInformation<T> valueType) {
    this.name = Objects.requireNonNull(name);
    this.valueType = valueType;
  }

  public String getName() {
    return name;
  }

  public TypeInformation<T> valueType() {
    return valueType;
  }

  public void enableTimeToLive(StateTtlConfig config) {
    ttl = config;
  }

  public StateTtlConfig getTtlConfig() {
    return ttl;
  }
}
