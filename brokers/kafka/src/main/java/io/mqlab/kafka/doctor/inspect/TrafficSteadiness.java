package io.mqlab.kafka.doctor.inspect;

/** Tells steady traffic from a burst, which says nothing of the next ten seconds. */
final class TrafficSteadiness {
  private static final double STEADY = 0.4;

  private int intervals;
  private long sum;
  private double squares;

  /** Takes what was written between two polls. */
  void add(long written) {
    intervals++;
    sum += written;
    squares += (double) written * (double) written;
  }

  long total() {
    return sum;
  }

  /** The ratio is the number of intervals that equal amounts would fill: 1 for a single burst. */
  boolean steady() {
    return sum > 0 && (double) sum * (double) sum / squares >= STEADY * intervals;
  }
}
