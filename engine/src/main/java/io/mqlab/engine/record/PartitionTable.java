package io.mqlab.engine.record;

import io.mqlab.api.broker.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value for each partition, made on first use and found without hashing. Not thread-safe. */
public final class PartitionTable<T> {
  private final Supplier<T> fresh;
  private final List<List<@Nullable T>> topics = new ArrayList<>();

  public PartitionTable(Supplier<T> fresh) {
    this.fresh = fresh;
  }

  /** Partition -1, for "not known", has a value of its own. */
  public T get(int topic, int partition) {
    while (topics.size() <= topic) {
      topics.add(new ArrayList<>());
    }
    List<@Nullable T> row = topics.get(topic);
    while (row.size() <= partition + 1) {
      row.add(null);
    }
    T value = row.get(partition + 1);
    if (value == null) {
      value = fresh.get();
      row.set(partition + 1, value);
    }
    return value;
  }

  public void forEach(BiConsumer<Partition, T> action) {
    for (int topic = 0; topic < topics.size(); topic++) {
      for (int slot = 0; slot < topics.get(topic).size(); slot++) {
        T value = topics.get(topic).get(slot);
        if (value != null) {
          action.accept(new Partition(topic, slot - 1), value);
        }
      }
    }
  }
}
