package io.mqlab.cli.study;

import io.mqlab.study.compare.Criteria;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that say what counts as a regression. */
final class CriteriaOptions {
  @CommandLine.Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description =
          "How much worse a figure must be to count. Default: " + Criteria.USUAL_THRESHOLD + ".")
  private String threshold = Criteria.USUAL_THRESHOLD;

  @CommandLine.Option(
      names = "--metric",
      paramLabel = "NAME",
      split = ",",
      description =
          "The figures that decide: throughput, latency, p50, p99, p999, cpu, or one such as"
              + " end-to-end-p99. Default: throughput,latency, and for verify outage,recovery.")
  private @Nullable List<String> metrics;

  Criteria criteria() {
    return Criteria.parse(threshold, Optional.ofNullable(metrics));
  }
}
