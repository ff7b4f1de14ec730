package io.mqlab.result.compare;

/** A confidence interval. */
public record Range(double low, double high) {
  private static final double WIDEST_RATIO = 10;

  /** Of a positive figure. Two noisy runs can bound one only absurdly far out. */
  public boolean telling() {
    return high <= WIDEST_RATIO * low;
  }
}
