package io.mqlab.kafka.settings;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import java.util.Locale;

/** How mqlab's consumers form their group. Kafka's own setting has no value for a share group. */
public enum GroupProtocol {
  CLASSIC,
  CONSUMER,
  SHARE;

  static final String KEY = "group.protocol";

  public static GroupProtocol of(Scenario scenario) {
    String ofAll = scenario.settings().in(Scope.CLIENT).getOrDefault(KEY, "");
    String typed = scenario.settings().in(Scope.CONSUMER).getOrDefault(KEY, ofAll);
    return switch (typed.toLowerCase(Locale.ROOT)) {
      case "consumer" -> CONSUMER;
      case "share" -> SHARE;
      default -> CLASSIC;
    };
  }
}
