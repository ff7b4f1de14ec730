package io.mqlab.api.broker;

import java.util.Map;

/** The ability to read a broker's own metrics. */
@FunctionalInterface
public interface Gauges {
  /**
   * Readings by their {@link io.mqlab.api.broker.Gauge} names. What cannot be read is left out. One
   * thread calls it, about once a second, and it returns within seconds.
   */
  Map<String, Double> read();
}
