package io.mqlab.report.metrics;

import io.mqlab.api.broker.Finding;
import io.mqlab.result.study.WatchState;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code doctor --watch} knows. A finding's labels are its rule and severity alone. */
public final class WatchMetrics implements Metrics {
  private final GaugeMetrics gauges = new GaugeMetrics();
  private @Nullable WatchState state;
  private Instant stateAt = Instant.EPOCH;

  public synchronized void gauges(Map<String, Double> readings) {
    gauges.set(readings);
  }

  public synchronized void state(WatchState now) {
    state = now;
    stateAt = Instant.now();
  }

  /** Until the first round has ended, nothing is said of the cluster. */
  @Override
  public synchronized List<MetricSnapshot> snapshots() {
    List<MetricSnapshot> all = gauges.snapshots();
    if (state == null) {
      return all;
    }
    Map<Labels, Integer> findings = new HashMap<>();
    Map<Labels, Integer> checked = new HashMap<>();
    state
        .rules()
        .forEach(
            (rule, whole) -> {
              checked.put(Labels.of("rule", rule), whole ? 1 : 0);
              // A rule that was not checked has no zero to give.
              for (Finding.Severity it :
                  whole ? List.of(Finding.Severity.values()) : List.<Finding.Severity>of()) {
                findings.put(labels(rule, it), 0);
              }
            });
    state
        .findings()
        .forEach(it -> findings.merge(labels(it.rule(), it.severity()), 1, Integer::sum));
    all.add(
        Snapshots.gauge(
            "cluster_up", "Whether the last round saw enough to judge", state.up() ? 1 : 0));
    all.add(Snapshots.gauge("findings", "Findings that no round has cleared", findings));
    all.add(
        Snapshots.gauge(
            "rule_checked", "Whether the last round checked the rule in full", checked));
    all.add(
        Snapshots.gauge(
            "last_round_timestamp_seconds",
            "When the last round ended",
            (double) stateAt.getEpochSecond()));
    return all;
  }

  private static Labels labels(String rule, Finding.Severity severity) {
    return Labels.of("rule", rule, "severity", severity.toString());
  }
}
