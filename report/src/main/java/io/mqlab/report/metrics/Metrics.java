package io.mqlab.report.metrics;

import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;

/** Figures to be scraped. The library's classes are loaded only when they are asked for. */
public interface Metrics {
  List<MetricSnapshot> snapshots();
}
