package io.mqlab.ability.doctor;

import io.mqlab.api.broker.Gauge;
import java.util.Map;

/** One watch over one cluster. A single thread makes all the calls. */
public interface Inspection extends AutoCloseable {
  /**
   * Polls the cluster: at the start, about once a second, and at the end of the duration. It
   * returns within seconds, with readings by their {@link Gauge} names for the report's charts and
   * for {@link ResourceRules}. What cannot be read is left out.
   */
  Map<String, Double> poll();

  /** Completes the snapshot and applies the rules. Called once, after the last poll. */
  Diagnosis diagnose();

  /** Why no poll gave this kind of reading, and what would, as a sentence. */
  String whyMissing(Gauge gauge);

  @Override
  void close();
}
