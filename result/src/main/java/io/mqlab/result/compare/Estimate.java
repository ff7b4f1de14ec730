package io.mqlab.result.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side's value of a metric.
 *
 * @param values one for each counted run, in order
 * @param mean geometric; absent unless every counted run measured the metric
 * @param interval 95%, for this mean alone
 * @param change against the first side
 */
public record Estimate(
    List<Double> values,
    @Nullable Double mean,
    @Nullable Range interval,
    @Nullable Change change) {}
