package io.mqlab.report.run;

import io.mqlab.api.Words;
import io.mqlab.report.PlainText;
import io.mqlab.result.run.Progress;
import java.util.Locale;

/** The line that is shown while a run goes on. */
public final class ProgressLines {
  private static final int COLUMNS = 79;

  private ProgressLines() {}

  /** One line, with no line end. */
  public static String render(Progress.Note note) {
    return PlainText.line(note.text());
  }

  /** It fits in 79 columns, so that it can be overwritten. */
  public static String render(ProgressSpan span) {
    return fit(PlainText.line(aligned(span)));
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

  private static String aligned(ProgressSpan span) {
    double seconds = Math.max(1, span.endMs() - span.startMs()) / 1000.0;
    String done = Words.rate(span.acknowledged() / seconds);
    String received = Words.rate(span.received() / seconds);
    String rates =
        switch (span.success()) {
          case ACKNOWLEDGED -> "acked %8s  recv %8s".formatted(done, received);
          case SENT -> "sent %9s  recv %8s".formatted(done, received);
          case SUCCEEDED -> "succeeded %8s".formatted(done);
        };
    String errors =
        (span.success() == Progress.Success.ACKNOWLEDGED ? "  unacked " : "  errors ")
            + Words.count(span.unacknowledged());
    long gapMs = Math.max(span.stallMs(), span.silentMs());
    String gap = (gapMs == span.stallMs() ? "  stalled " : "  silent ") + Words.seconds(gapMs);
    return String.format(
            Locale.ROOT,
            "%7s %-7s  %s  p99 %7s%s%s",
            Words.seconds(span.endMs()),
            span.phase(),
            rates,
            span.p99Ms() == null ? "-" : Words.latency(span.p99Ms()),
            span.unacknowledged() == 0 ? "" : errors,
            gapMs < ProgressSpan.NOTABLE_MS ? "" : gap)
        .stripTrailing();
  }
}
