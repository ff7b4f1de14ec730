package io.mqlab.result.compare;

/** A confidence interval. */
public record Range(double low, double high) {}
