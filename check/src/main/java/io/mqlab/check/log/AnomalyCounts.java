package io.mqlab.check.log;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts each kind of anomaly, and keeps the evidence for its first few cases. */
final class AnomalyCounts {
  private static final int MOST_EXAMPLES = 5;

  /** The cases of one kind. */
  static final class Cases {
    final LogAnomaly anomaly;
    final List<List<EvidenceStep>> examples = new ArrayList<>();
    long count;
    long forbidden;

    Cases(LogAnomaly anomaly) {
      this.anomaly = anomaly;
    }
  }

  private final Map<LogAnomaly, Cases> cases = new EnumMap<>(LogAnomaly.class);

  /** Says that the history can show these. The count of any other is absent, not zero. */
  void measure(LogAnomaly... anomalies) {
    for (LogAnomaly anomaly : anomalies) {
      cases.computeIfAbsent(anomaly, Cases::new);
    }
  }

  void add(LogAnomaly anomaly, boolean forbidden, Supplier<List<EvidenceStep>> evidence) {
    Cases own = cases.computeIfAbsent(anomaly, Cases::new);
    own.count++;
    if (forbidden && own.forbidden++ == 0) {
      // The example that is told must be one that fails.
      own.examples.add(0, evidence.get());
      own.examples
          .subList(Math.min(own.examples.size(), MOST_EXAMPLES), own.examples.size())
          .clear();
    } else if (own.examples.size() < MOST_EXAMPLES) {
      own.examples.add(evidence.get());
    }
  }

  Collection<Cases> cases() {
    return cases.values();
  }

  long count(LogAnomaly anomaly) {
    Cases own = cases.get(anomaly);
    return own == null ? 0 : own.count;
  }
}
