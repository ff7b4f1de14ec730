package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Gauge;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The gauges of a whole watch, summed up in bounded memory. */
public final class GaugeReadings {
  private final Map<String, DoubleSummaryStatistics> byName = new TreeMap<>();
  private final Function<Gauge, String> whyMissing;

  public GaugeReadings(Function<Gauge, String> whyMissing) {
    this.whyMissing = whyMissing;
  }

  public void add(Map<String, Double> poll) {
    poll.forEach(
        (name, value) ->
            byName.computeIfAbsent(name, unused -> new DoubleSummaryStatistics()).accept(value));
  }

  /** By subject. The machine that mqlab runs on is not under diagnosis, so it is left out. */
  Observed<Map<String, DoubleSummaryStatistics>> of(Gauge gauge) {
    Map<String, DoubleSummaryStatistics> found = gauge.in(byName);
    found.remove(Gauge.HERE);
    return found.isEmpty() ? Observed.missing(whyMissing.apply(gauge)) : Observed.of(found);
  }
}
