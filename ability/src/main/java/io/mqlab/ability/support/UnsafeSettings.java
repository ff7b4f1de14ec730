package io.mqlab.ability.support;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The settings that allow an anomaly. All are named, since changing one leaves the others. */
public final class UnsafeSettings {
  private final List<String> mechanisms = new ArrayList<>();
  private final List<String> changes = new ArrayList<>();

  /** For an anomaly that has just one cause. */
  public static Optional<Advice.Cause> when(boolean applies, String mechanism, String remedy) {
    return applies ? Optional.of(new Advice.Cause(mechanism, remedy)) : Optional.empty();
  }

  /** Adds one if it applies. The change is to follow "Set". */
  public void addIf(boolean applies, String change, String mechanism) {
    if (applies) {
      changes.add(change);
      mechanisms.add(mechanism);
    }
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  public Optional<Advice.Cause> cause() {
    return when(!isEmpty(), String.join(" ", mechanisms), "Set " + Words.list(changes) + ".");
  }
}
