package io.mqlab.kafka.client;

import io.mqlab.api.broker.Gauge;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Reads the official clients' own metrics, which any thread may do. */
public final class ClientMetrics {
  private ClientMetrics() {}

  /** NaN while there is nothing to report. */
  static double value(Map<MetricName, ? extends Metric> metrics, String group, String name) {
    return find(metrics, group, name).map(it -> (Double) it.metricValue()).orElse(Double.NaN);
  }

  static Optional<Metric> find(
      Map<MetricName, ? extends Metric> metrics, String group, String name) {
    return metrics.values().stream()
        .filter(it -> it.metricName().name().equals(name) && it.metricName().group().equals(group))
        .map(Metric.class::cast)
        .findFirst();
  }

  public static Map<String, Double> throttle(String clients, double millis) {
    return millis > 0 ? Map.of(Gauge.THROTTLE.of(clients), millis) : Map.of();
  }
}
