package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.Slo;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.measure.MeasuredInterval;
import java.math.BigDecimal;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Holds latency to a limit. A message that never got there counts as beyond any limit. */
public final class SloCheck {
  private SloCheck() {}

  public static CheckResult of(
      Slo slo, MeasuredInterval measured, long undelivered, long unsent, int groups) {
    Histogram latencies = (slo.publish() ? measured.sent() : measured.received()).latencyMicros();
    long never = measured.unacknowledged();
    if (!slo.publish()) {

      never = (never + undelivered) * groups;
    }
    long total = latencies.getTotalCount() + never;
    if (latencies.getTotalCount() == 0) {
      return CheckResult.unknown("No latency was measured to hold to " + slo.text() + ".");
    }
    long limitMicros = latencies.lowestEquivalentValue(slo.limit().toNanos() / 1000);
    // The unsent are in the histogram with the time that they had waited, which may be short.
    long absent = never + unsent * (slo.publish() ? 1 : groups);
    long within =
        Math.max(
            0,
            Math.min(
                total - absent,
                limitMicros == 0 ? 0 : latencies.getCountBetweenValues(0, limitMicros - 1)));
    BigDecimal allowedShare =
        BigDecimal.ONE.subtract(BigDecimal.valueOf(slo.percentile()).movePointLeft(2));
    long allowed = allowedShare.multiply(BigDecimal.valueOf(total)).longValue();
    double millis = latencies.getValueAtPercentile(slo.percentile()) / 1000.0;
    Map<String, Object> details =
        Map.of("measuredMs", millis, "beyondCount", total - within, "totalCount", total);
    String figure =
        (slo.publish() ? "publish" : "end-to-end") + " latency was " + Words.latency(millis);
    if (total - within > allowed) {
      String others =
          absent == 0 ? "" : ", and " + Words.count(absent, "message") + " never got there";
      return new CheckResult(
          Verdict.FAIL,
          "The limit " + slo.text() + " was missed: " + figure + others + ".",
          details);
    }
    if (allowed == 0 && slo.percentile() < 100) {
      return new CheckResult(
          Verdict.UNKNOWN,
          "%s cannot show whether %s holds. Send more."
              .formatted(Words.count(total, "message"), slo.text()),
          details);
    }
    return new CheckResult(
        Verdict.PASS, "The limit " + slo.text() + " held: " + figure + ".", details);
  }
}
