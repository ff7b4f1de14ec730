package io.mqlab.engine.record;

import io.mqlab.api.broker.Partition;
import io.mqlab.check.log.LogOps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** What the last read of the log found, in the form in which a history holds it. */
final class LogContents {
  private record Found(List<Long> values, List<Long> offsets) {}

  private static final Comparator<Partition> IN_ORDER =
      Comparator.comparingInt(Partition::topic).thenComparingInt(Partition::index);

  private final Map<Partition, Found> partitions = new TreeMap<>(IN_ORDER);

  void add(long value, Recorder.Place place) {
    Found found =
        partitions.computeIfAbsent(
            place.inPartition(), unused -> new Found(new ArrayList<>(), new ArrayList<>()));
    found.values().add(value);
    found.offsets().add(place.offset());
  }

  /** One partition after another. */
  List<Long> values() {
    return partitions.values().stream().flatMap(found -> found.values().stream()).toList();
  }

  /** Where the values lie, and what the broker may have removed by right. */
  Map<String, Object> describe(Evidence evidence) {
    Map<String, Object> extra = new LinkedHashMap<>();
    extra.put(LogOps.PARTITIONS, entries(partitions, LogOps.OFFSETS, Found::offsets));
    if (evidence.logStarts() != null) {
      extra.put(LogOps.STARTS, entries(evidence.starts(), LogOps.OFFSET, start -> start));
    }
    if (evidence.removesUnseen()) {
      extra.put(LogOps.REMOVES_UNSEEN, true);
    }
    return extra;
  }

  private static <T> List<Map<String, Object>> entries(
      Map<Partition, T> byPartition, String key, Function<T, Object> value) {
    return byPartition.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(IN_ORDER))
        .map(
            it -> {
              Map<String, Object> entry = new LinkedHashMap<>();
              entry.put(LogOps.TOPIC, it.getKey().topic());
              entry.put(LogOps.PARTITION, it.getKey().index());
              entry.put(key, value.apply(it.getValue()));
              return entry;
            })
        .toList();
  }
}
