package io.mqlab.api.broker;

import java.util.List;
import java.util.Optional;

/** What a {@link Broker} or a {@link Session} can do beyond the least. Each is an interface. */
public interface Abilities {
  /** The objects that implement them. By default it implements them itself. */
  default List<?> abilities() {
    return List.of(this);
  }

  default <T> Optional<T> ability(Class<T> type) {
    return abilities().stream().filter(type::isInstance).map(type::cast).findFirst();
  }
}
