package io.mqlab.study.compare;

import io.mqlab.api.scenario.Mode;
import io.mqlab.result.compare.Metric;
import io.mqlab.result.run.CpuCost;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Percentile;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import io.mqlab.result.run.Throughput;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the metrics from runs' results, and knows when one does not mean what it seems to. */
final class MetricValues {
  private static final Set<Metric> END_TO_END =
      Set.of(Metric.END_TO_END_P50, Metric.END_TO_END_P99, Metric.END_TO_END_P999);

  private MetricValues() {}

  /** Empty if the run did not measure it. A zero is below what could be measured. */
  static Optional<Double> of(Metric metric, RunResult run) {
    return Optional.ofNullable(read(metric, run)).filter(it -> it > 0 && Double.isFinite(it));
  }

  /** Why the metric cannot decide between these sides. */
  static Optional<String> caveat(Metric metric, List<VariantRuns> sides) {
    List<RunResult> all = sides.stream().flatMap(side -> side.counted().stream()).toList();
    if (metric.unit() != Metric.Unit.TIME
        && all.stream().anyMatch(run -> run.mode() == Mode.VERIFY)) {
      return Optional.of("verify does not measure speed");
    }
    if (metric.unit() != Metric.Unit.LATENCY) {
      return Optional.empty();
    }
    if (all.stream().anyMatch(run -> run.throughput().targetPerSecond() == null)) {
      return Optional.of("queueing at --rate max");
    }
    if (END_TO_END.contains(metric) && all.stream().anyMatch(run -> run.backlog() != null)) {
      return Optional.of("time spent in the backlog");
    }
    // When only one side falls behind, its latency is what that side's users would suffer.
    if (sides.stream()
        .allMatch(side -> side.counted().stream().allMatch(MetricValues::fellBehind))) {
      return Optional.of("queueing: the rate was not reached");
    }
    return Optional.empty();
  }

  /**
   * The ratio within which a side's runs pin the metric down. Searches try the same few rates, so
   * they can agree exactly while the limit lies anywhere up to the rate that failed.
   */
  static double resolution(Metric metric, VariantRuns side) {
    List<Double> gaps = new ArrayList<>();
    for (RunResult run : side.counted()) {
      StressResult stress = run.stress();
      if (metric == Metric.SUSTAINABLE
          && stress != null
          && stress.sustainablePerSecond() != null
          && stress.unsustainablePerSecond() != null) {
        gaps.add(stress.unsustainablePerSecond() / stress.sustainablePerSecond());
      }
    }
    return gaps.isEmpty() ? 1 : Statistics.mean(gaps);
  }

  static Stream<FaultRecord> confirmedFaults(RunResult run) {
    return run.faults().stream().filter(it -> it.doubt() == null);
  }

  /** Where leaders cannot be seen no recovery is timed, and none is missed. */
  static int unrecovered(RunResult run) {
    return found("no-recovery", run)
        ? (int) confirmedFaults(run).filter(it -> it.recoveryMs() == null).count()
        : 0;
  }

  private static boolean fellBehind(RunResult run) {
    return found("rate-not-reached", run);
  }

  private static boolean found(String rule, RunResult run) {
    return run.findings().stream().anyMatch(finding -> rule.equals(finding.rule()));
  }

  private static @Nullable Double read(Metric metric, RunResult run) {
    if (run.stress() != null) {
      // Its other figures blend all the steps, the deliberate overload included.
      return metric == Metric.SUSTAINABLE && run.stress().contradiction().isEmpty()
          ? run.stress().sustainablePerSecond()
          : null;
    }
    CpuCost cpu = Objects.requireNonNullElse(run.cpu(), new CpuCost(null, null));
    Throughput rates = run.throughput();
    Percentiles publish = run.latency().publish();
    Percentiles endToEnd = run.latency().endToEnd();
    return switch (metric) {
      case SUSTAINABLE -> null;
      case BACKLOG_READ -> run.backlog() == null ? null : run.backlog().drainPerSecond();
      case SENT -> run.operations() == null ? rates.sentPerSecond() : null;
      case SUCCEEDED -> run.operations() == null ? null : rates.sentPerSecond();
      case RECEIVED -> rates.receivedPerSecond();
      case SENT_BYTES -> rates.sentBytesPerSecond();
      case RECEIVED_BYTES ->
          rates.sentBytesPerSecond() == null ? rates.receivedBytesPerSecond() : null;
      case PUBLISH_P50 -> percentile(publish, Percentile.P50);
      case PUBLISH_P99 -> percentile(publish, Percentile.P99);
      case PUBLISH_P999 -> percentile(publish, Percentile.P999);
      case END_TO_END_P50 -> percentile(endToEnd, Percentile.P50);
      case END_TO_END_P99 -> percentile(endToEnd, Percentile.P99);
      case END_TO_END_P999 -> percentile(endToEnd, Percentile.P999);
      case OUTAGE -> longest(run, FaultRecord::writeOutageMs);
      case RECOVERY -> unrecovered(run) > 0 ? null : longest(run, FaultRecord::recoveryMs);
      case BROKER_CPU -> cpu.brokerSecondsPerMillion();
      case COMPRESSION -> rates.compressionRatio();
      case WIRE_BYTES -> rates.wireBytesPerMessage();
      case DISK_BYTES -> rates.diskBytesPerMessage();
      case CLIENT_CPU -> cpu.clientSecondsPerMillion();
    };
  }

  private static @Nullable Double percentile(@Nullable Percentiles latencies, Percentile which) {
    return latencies == null || !which.isSupportedBy(latencies) ? null : which.millis(latencies);
  }

  /** Times are in whole milliseconds, and none is quite 0. */
  private static @Nullable Double longest(
      RunResult run, Function<FaultRecord, @Nullable Long> time) {
    return confirmedFaults(run)
        .flatMap(it -> Stream.ofNullable(time.apply(it)))
        .max(Long::compare)
        .map(it -> (double) Math.max(1, it))
        .orElse(null);
  }
}
