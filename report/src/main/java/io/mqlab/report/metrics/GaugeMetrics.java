package io.mqlab.report.metrics;

import io.mqlab.api.Names;
import io.mqlab.api.broker.Gauge;
import io.mqlab.report.PlainText;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The latest readings, each kind with a label for its subject. */
final class GaugeMetrics {
  /** Over the process's whole life, since Prometheus keeps each series that it has ever seen. */
  static final int MOST_SUBJECTS = 200;

  private final Map<Gauge, Set<String>> subjects = new EnumMap<>(Gauge.class);
  private Map<String, Double> latest = Map.of();

  void set(Map<String, Double> readings) {
    latest = Map.copyOf(readings);
  }

  List<MetricSnapshot> snapshots() {
    List<MetricSnapshot> all = new ArrayList<>();
    int leftOut = 0;
    for (Gauge gauge : Gauge.values()) {
      Map<Labels, Double> values = new HashMap<>();
      Set<String> known = subjects.computeIfAbsent(gauge, unused -> new HashSet<>());
      for (Map.Entry<String, Double> reading : gauge.in(latest).entrySet()) {
        if (known.size() < MOST_SUBJECTS) {
          known.add(reading.getKey());
        }
        if (known.contains(reading.getKey())) {
          double scale = gauge.unit() == Gauge.Unit.MILLISECONDS ? 1000 : 1;
          values.put(
              Labels.of("subject", PlainText.line(reading.getKey())), reading.getValue() / scale);
        } else {
          leftOut++;
        }
      }
      if (!values.isEmpty()) {
        all.add(Snapshots.gauge(name(gauge), gauge.title(), values));
      }
    }
    all.add(Snapshots.gauge("readings_left_out", "Readings beyond the limit on subjects", leftOut));
    return all;
  }

  private static String name(Gauge gauge) {
    String name = Names.of(gauge).replace('-', '_');
    return switch (gauge.unit()) {
      case CORES -> name + "_cores";
      case SHARE -> name.replace("_share", "") + "_ratio";
      case NUMBER -> name;
      case BYTES -> name + "_bytes";
      case PER_SECOND -> name + "_per_second";
      case MILLISECONDS -> name + "_seconds";
    };
  }
}
