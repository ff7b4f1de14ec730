package io.mqlab.check.linear;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/** Configs of which none dominates another. */
final class ConfigSet {
  private final long[] loose;
  private final Int2ObjectOpenHashMap<List<Config>> groups = new Int2ObjectOpenHashMap<>(8);

  /** Configs are compared only if they have spent the same calls, apart from the loose ones. */
  ConfigSet(long[] loose) {
    this.loose = loose;
  }

  /** Adds the config and drops what it dominates, unless it is itself dominated. */
  boolean add(Config config) {
    int hash = config.groupHash(loose);
    List<Config> group = groups.get(hash);
    if (group == null) {
      group = new ArrayList<>(4);
      groups.put(hash, group);
    }
    for (int i = group.size() - 1; i >= 0; i--) {
      Config other = group.get(i);
      if (other.dominates(config)) {
        return false;
      } else if (config.dominates(other)) {
        group.set(i, group.get(group.size() - 1));
        group.remove(group.size() - 1);
      }
    }
    group.add(config);
    return true;
  }

  List<Config> toList() {
    List<Config> all = new ArrayList<>();
    groups.values().forEach(all::addAll);
    return all;
  }
}
