package io.mqlab.engine.record;

import io.mqlab.api.broker.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value for each partition, made on first use. Not thread-safe. */
public final class PartitionTable<T> {
  private final Supplier<T> fresh;
  // Each of many producers may use a single one of many topics.
  private final Map<Integer, List<@Nullable T>> topics = new TreeMap<>();
  private List<@Nullable T> row = List.of();
  private int topicOfRow = -1;

  public PartitionTable(Supplier<T> fresh) {
    this.fresh = fresh;
  }

  /** Partition -1, for "not known", has a value of its own. */
  public T get(int topic, int partition) {
    if (topic != topicOfRow) {
      row = topics.computeIfAbsent(topic, any -> new ArrayList<>(2));
      topicOfRow = topic;
    }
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
    topics.forEach(
        (topic, values) -> {
          for (int slot = 0; slot < values.size(); slot++) {
            T value = values.get(slot);
            if (value != null) {
              action.accept(new Partition(topic, slot - 1), value);
            }
          }
        });
  }
}
