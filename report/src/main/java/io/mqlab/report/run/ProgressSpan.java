package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.PlainText;
import io.mqlab.result.run.Percentiles;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one progress line tells of: intervals that follow each other within one phase.
 *
 * @param p99Ms the worst of any interval, which that of the whole span cannot exceed
 * @param stallMs the longest write outage that ended in it
 * @param silentMs for how long nothing had been acknowledged at its end, in whole intervals
 */
public record ProgressSpan(
    String phase,
    Progress.Success success,
    long startMs,
    long endMs,
    long acknowledged,
    long unacknowledged,
    long received,
    @Nullable Double p99Ms,
    long stallMs,
    long silentMs) {
  private static final long NOTABLE_MS = 1000;
  public static final int COLUMNS = 79;

  public static ProgressSpan of(Progress.Tick tick, long silentMs) {
    Sample sample = tick.sample();
    Percentiles latency = sample.latency().furthest();
    return new ProgressSpan(
        tick.phase(),
        tick.success(),
        sample.startMs(),
        sample.endMs(),
        sample.acknowledged(),
        sample.unacknowledged(),
        sample.received(),
        latency == null ? null : latency.p99Ms(),
        sample.writeGapMs(),
        silentMs);
  }

  /** False if the other is of a new phase or a new run. */
  public boolean isFollowedBy(ProgressSpan next) {
    return phase.equals(next.phase) && next.startMs >= endMs;
  }

  public ProgressSpan plus(ProgressSpan next) {
    return new ProgressSpan(
        phase,
        success,
        startMs,
        next.endMs,
        acknowledged + next.acknowledged,
        unacknowledged + next.unacknowledged,
        received + next.received,
        ObjectUtils.max(p99Ms, next.p99Ms),
        Math.max(stallMs, next.stallMs),
        next.silentMs);
  }

  /** Whether someone who looked away would want to know of it. */
  public boolean troubled() {
    return unacknowledged > 0
        || Math.max(stallMs, silentMs) >= NOTABLE_MS
        || Objects.requireNonNullElse(p99Ms, 0.0) >= (double) NOTABLE_MS;
  }

  /** It fits in 79 columns, so that it can be overwritten. The ending is added if there is room. */
  public String line(String ending) {
    String line = fit(PlainText.line(aligned()));
    String longer = (line + "  " + ending).stripTrailing();
    return longer.length() <= COLUMNS ? longer : line;
  }

  // Padding goes first, then separators, then whole words: a figure cut short reads as a smaller
  // one.
  private static String fit(String aligned) {
    String line = aligned.length() <= COLUMNS ? aligned : aligned.strip().replaceAll(" +", " ");
    line = line.length() <= COLUMNS ? line : line.replace(",", "");
    return line.length() <= COLUMNS
        ? line
        : line.substring(0, Math.max(0, line.lastIndexOf(' ', COLUMNS)));
  }

  private String aligned() {
    double seconds = Math.max(1, endMs - startMs) / 1000.0;
    String done = Words.rate(acknowledged / seconds);
    String read = Words.rate(received / seconds);
    String rates =
        switch (success) {
          case ACKNOWLEDGED -> "acked %8s  recv %8s".formatted(done, read);
          case SENT -> "sent %9s  recv %8s".formatted(done, read);
          case SUCCEEDED -> "succeeded %8s".formatted(done);
        };
    String errors =
        (success == Progress.Success.ACKNOWLEDGED ? "  unacked " : "  errors ")
            + Words.count(unacknowledged);
    long gapMs = Math.max(stallMs, silentMs);
    String gap = (gapMs == stallMs ? "  stalled " : "  silent ") + Words.seconds(gapMs);
    return String.format(
            Locale.ROOT,
            "%7s %-7s  %s  p99 %7s%s%s",
            Words.seconds(endMs),
            phase,
            rates,
            p99Ms == null ? "-" : Words.latency(p99Ms),
            unacknowledged == 0 ? "" : errors,
            gapMs < NOTABLE_MS ? "" : gap)
        .stripTrailing();
  }
}
