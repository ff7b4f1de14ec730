package io.mqlab.api.scenario;

import io.mqlab.api.Names;

/** What a setting applies to. */
public enum Scope {
  CLIENT,
  PRODUCER,
  CONSUMER,
  TOPIC,
  BROKER;

  public static Scope parse(String typed) {
    return Names.normalize(typed).equals("queue")
        ? TOPIC
        : Names.parse(Scope.class, "setting scope", typed);
  }

  /** Whether the settings of the scope {@code client} are its settings too. */
  public boolean isKindOfClient() {
    return this == PRODUCER || this == CONSUMER;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
