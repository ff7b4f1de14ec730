package io.mqlab.report.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Gauge;
import io.mqlab.result.study.WatchState;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void subjectsThatComeAndGoMakeOnlySoManySeries() {
    WatchMetrics metrics = new WatchMetrics();
    Set<Object> labels = new HashSet<>();
    for (int group = 0; group < 1000; group++) {
      metrics.gauges(Map.of(Gauge.BACKLOG.of("group " + group), 1.0));
      named(metrics, "mqlab_backlog")
          .forEach(it -> labels.add(it.getDataPoints().get(0).getLabels()));
    }

    assertThat(labels).hasSize(GaugeMetrics.MOST_SUBJECTS);
  }

  @Test
  void nothingIsSaidOfAClusterOrARuleThatWasNotSeen() {
    WatchMetrics metrics = new WatchMetrics();
    assertThat(named(metrics, "mqlab_cluster_up")).isEmpty();

    metrics.state(new WatchState(true, List.of(), Map.of("seen", true, "blind", false)));
    assertThat(named(metrics, "mqlab_findings").get(0).getDataPoints())
        .extracting(it -> it.getLabels().get("rule"))
        .containsOnly("seen");
  }

  @Test
  void everyKindOfReadingHasANameOfItsOwn() {
    WatchMetrics metrics = new WatchMetrics();
    metrics.gauges(
        Stream.of(Gauge.values()).collect(Collectors.toMap(it -> it.of("n1"), it -> 1.0)));

    assertThat(metrics.snapshots())
        .extracting(it -> it.getMetadata().getName())
        .hasSize(Gauge.values().length + 1)
        .doesNotHaveDuplicates()
        .allMatch(it -> it.matches("mqlab_[a-z_]+"));
  }

  private static List<MetricSnapshot> named(Metrics metrics, String name) {
    return metrics.snapshots().stream()
        .filter(it -> it.getMetadata().getName().equals(name))
        .toList();
  }
}
