package io.mqlab.study.compare;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.result.compare.Metric;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What counts as a regression.
 *
 * @param threshold the share by which a figure must be worse
 * @param deciding the metrics that can be one
 * @param asked the names that the user gave for them, each of which must get an answer
 */
public record Criteria(double threshold, Set<Metric> deciding, List<String> asked) {
  public static final String USUAL_THRESHOLD = "5";
  public static final Criteria USUAL = parse(USUAL_THRESHOLD, Optional.empty());

  /** Reads the flags. */
  public static Criteria parse(String threshold, Optional<List<String>> metrics) {
    double share;
    try {
      share = threshold(threshold);
    } catch (BadInputException e) {
      throw e.at("--threshold");
    }
    return new Criteria(
        share,
        metrics(metrics.orElse(List.of("throughput", "latency"))),
        metrics.orElse(List.of()));
  }

  /** The names asked for that mean none of these metrics. */
  List<String> unanswered(List<Metric> judged) {
    return asked.stream()
        .filter(name -> Collections.disjoint(metrics(List.of(name)), judged))
        .toList();
  }

  private static double threshold(String text) {
    String typed = text.strip();
    double percent = Units.number(typed.replaceFirst("%$", ""));
    if (!typed.endsWith("%") && percent > 0 && percent < 1) {
      String asShare = BigDecimal.valueOf(percent).movePointRight(2).toPlainString();
      throw new BadInputException(
          "'" + typed + "' could mean " + typed + "% or " + asShare + "%. Write the % sign.");
    }
    if (percent >= 100) {
      throw new BadInputException("'" + typed + "' must be below 100%.");
    }
    return percent / 100;
  }

  private static Set<Metric> metrics(List<String> names) {
    Map<String, Set<Metric>> known = new LinkedHashMap<>();
    Set<Metric> p50 = EnumSet.of(Metric.PUBLISH_P50, Metric.END_TO_END_P50);
    Set<Metric> p99 = EnumSet.of(Metric.PUBLISH_P99, Metric.END_TO_END_P99);
    Set<Metric> latency = EnumSet.copyOf(p50);
    latency.addAll(p99);
    known.put("throughput", EnumSet.copyOf(Metric.THROUGHPUT));
    known.put("latency", latency);
    known.put("p50", p50);
    known.put("p99", p99);
    known.put("p999", EnumSet.of(Metric.PUBLISH_P999, Metric.END_TO_END_P999));
    known.put("cpu", EnumSet.of(Metric.BROKER_CPU, Metric.CLIENT_CPU));
    for (Metric metric : Metric.values()) {
      known.put(metric.toString(), EnumSet.of(metric));
    }
    Set<Metric> chosen = EnumSet.noneOf(Metric.class);
    for (String name : names) {
      Set<Metric> meant = known.get(Names.normalize(name).replace("p99.9", "p999"));
      if (meant == null) {
        throw Names.unknown("metric", name, known.keySet()).at("--metric");
      }
      chosen.addAll(meant);
    }
    return chosen;
  }
}
