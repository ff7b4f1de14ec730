package io.mqlab.lab.host;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps one rule in force for all the faults that ask for it, until the last removes it. */
public final class SharedRules<R extends Network.Rule> {
  private final Map<List<?>, R> inForce = new HashMap<>();
  // A key stands here once for every fault that wants it.
  private final List<List<?>> wanted = new ArrayList<>();

  public synchronized Network.Rule add(List<?> key, Supplier<R> install) {
    R rule = inForce.computeIfAbsent(key, unused -> install.get());
    wanted.add(key);
    return new Network.Rule() {
      @Override
      public boolean hadEffect() {
        return rule.hadEffect();
      }

      @Override
      public void remove() {
        release(key, rule);
      }
    };
  }

  /** Tests the rule with that key, or its absence, while no rule comes or goes. */
  public synchronized boolean test(List<?> key, Predicate<Optional<R>> test) {
    return test.test(Optional.ofNullable(inForce.get(key)));
  }

  private synchronized void release(List<?> key, R rule) {
    if (wanted.remove(key) && !wanted.contains(key)) {
      inForce.remove(key);
      rule.remove();
    }
  }
}
