package io.mqlab.engine.record.measure;

import io.mqlab.result.run.Latencies;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** All that was measured over some part of a run. */
public final class MeasuredInterval {
  final IntervalCounts sent = new IntervalCounts();
  final IntervalCounts received = new IntervalCounts();
  long unacknowledged;
  long refused;
  Outage longestOutage = Outage.NONE;

  private record Area(double valueTimesMillis, long millis) {}

  private final Map<String, Area> gauges = new HashMap<>();

  public void add(MeasuredInterval other) {
    sent.add(other.sent);
    received.add(other.received);
    unacknowledged += other.unacknowledged;
    refused += other.refused;
    longestOutage = longestOutage.longer(other.longestOutage);
  }

  void addReadings(Map<String, Double> readings, long millis) {
    readings.forEach(
        (name, value) ->
            gauges.merge(
                name,
                new Area(value * (double) millis, millis),
                (a, b) -> new Area(a.valueTimesMillis + b.valueTimesMillis, a.millis + b.millis)));
  }

  public IntervalCounts sent() {
    return sent;
  }

  public IntervalCounts received() {
    return received;
  }

  public long unacknowledged() {
    return unacknowledged;
  }

  public Outage longestOutage() {
    return longestOutage;
  }

  public Latencies latencies() {
    return new Latencies(sent.percentiles(), received.percentiles());
  }

  /** Each gauge's mean over the time for which it was read. */
  public Map<String, Double> meanReadings() {
    Map<String, Double> means = new TreeMap<>();
    gauges.forEach((name, area) -> means.put(name, area.valueTimesMillis / (double) area.millis));
    return means;
  }
}
