package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.Sample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Notices that latency or a broker's memory kept rising through a long, steady run. */
final class Drift {
  // Shorter than this, a rise is the JVMs settling in.
  static final long SHORTEST_MS = Duration.ofMinutes(4).toMillis();
  private static final int PARTS = 4;
  private static final double LATENCY_RISE = 1.5;
  private static final double LEAST_LATENCY_RISE_MS = 1;
  private static final double MEMORY_RISE = 1.2;
  private static final double RISE_FROM_PART_TO_PART = 1.03;

  private final Phases phases;
  private final List<Histogram> p99Micros =
      Stream.generate(() -> new Histogram(3)).limit(PARTS).toList();
  private final Map<String, double[]> lowestMemory = new TreeMap<>();

  Drift(Phases phases) {
    this.phases = phases;
  }

  void add(Sample sample) {

    long sinceMs = sample.startMs() - phases.warmupEndMs();
    int part = (int) (sinceMs * PARTS / (phases.loadEndMs() - phases.warmupEndMs()));
    Percentiles latency = sample.latency().furthest();
    if (latency != null) {
      p99Micros.get(part).recordValue((long) (latency.p99Ms() * 1000));
    }
    // The lowest reading is what garbage collection could not take back.
    for (Gauge kind : List.of(Gauge.MEMORY, Gauge.HEAP)) {
      for (Map.Entry<String, Double> bytes : kind.in(sample.gauges()).entrySet()) {
        double[] lowest = lowestMemory.computeIfAbsent(bytes.getKey(), unused -> new double[PARTS]);
        lowest[part] =
            lowest[part] == 0 ? bytes.getValue() : Math.min(lowest[part], bytes.getValue());
      }
    }
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    double[] typical =
        p99Micros.stream()
            .mapToDouble(part -> (double) part.getValueAtPercentile(50) / 1000)
            .toArray();
    if (rises(typical, LATENCY_RISE) && typical[PARTS - 1] - typical[0] >= LEAST_LATENCY_RISE_MS) {
      findings.add(
          finding("latency-drift", "latency", "The typical p99 latency", typical, Words::latency));
    }
    lowestMemory.forEach(
        (subject, lowest) -> {
          if (!subject.equals(Gauge.MQLAB) && rises(lowest, MEMORY_RISE)) {
            String what = "The least memory that " + subject + " held";
            findings.add(finding("memory-drift", subject, what, lowest, Words::bytes));
          }
        });
    return findings;
  }

  private static boolean rises(double[] parts, double overall) {
    return parts[0] > 0
        && parts[PARTS - 1] >= parts[0] * overall
        && IntStream.range(1, PARTS)
            .allMatch(part -> parts[part] >= parts[part - 1] * RISE_FROM_PART_TO_PART);
  }

  private static Finding finding(
      String rule, String subject, String what, double[] parts, DoubleFunction<String> format) {
    return new Finding(
        rule,
        Finding.Severity.WARNING,
        subject,
        "%s rose in each quarter of the run: %s."
            .formatted(what, Words.list(Arrays.stream(parts).mapToObj(format).toList())),
        "Run for longer to see whether it levels off.");
  }
}
