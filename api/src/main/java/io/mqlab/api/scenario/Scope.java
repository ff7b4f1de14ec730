package io.mqlab.api.scenario;

import io.mqlab.api.Names;
import java.util.Map;
import java.util.TreeMap;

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

  /** The settings under the names that a session reports: {@code scope.key}. */
  public Map<String, String> qualify(Map<String, ?> settings) {
    Map<String, String> named = new TreeMap<>();
    settings.forEach((key, value) -> named.put(this + "." + key, String.valueOf(value)));
    return named;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
