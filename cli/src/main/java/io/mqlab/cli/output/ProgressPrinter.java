package io.mqlab.cli.output;

import io.mqlab.report.PlainText;
import io.mqlab.report.run.ProgressSpan;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * Shows progress. A line that stays covers all the time since the one before. A terminal has one
 * line that is redrawn for each interval, and keeps only those others that tell of trouble.
 */
public final class ProgressPrinter implements Progress.Listener, AutoCloseable {
  private static final String CLEAR_LINE = "\r\u001b[K";
  private static final long LINE_EVERY_MS = 5000;

  private final PrintWriter out;
  private final boolean live;
  private boolean showsIntervals = true;
  private @Nullable ProgressSpan pending;

  /** The end of this run's last interval with an acknowledgement; negative before the first. */
  private long lastAcknowledgedMs = -1;

  public ProgressPrinter(PrintWriter out, boolean live) {
    this.out = out;
    this.live = live;
  }

  /** For so many runs that their figures would bury what matters. */
  public synchronized void leaveOutIntervals() {
    showsIntervals = false;
  }

  @Override
  public synchronized void on(Progress progress) {
    if (progress instanceof Progress.Tick tick) {
      if (showsIntervals) {
        add(ProgressSpan.of(tick, silentMs(tick)));
      }
    } else {
      endLine();
      keep(PlainText.line(((Progress.Note) progress).text()));
    }
    out.flush();
  }

  @Override
  public synchronized void close() {
    endLine();
    out.print(live ? CLEAR_LINE : System.lineSeparator());
    out.flush();
  }

  private void add(ProgressSpan interval) {
    if (pending != null && !pending.isFollowedBy(interval)) {
      endLine();
    }
    pending = pending == null ? interval : pending.plus(interval);
    if (interval.endMs() / LINE_EVERY_MS != interval.startMs() / LINE_EVERY_MS) {
      endLine();
    }
    if (live) {
      out.print(CLEAR_LINE + interval.line());
    }
  }

  /** A stall that has not ended has no latency yet, and shows only in this. */
  private long silentMs(Progress.Tick tick) {
    Sample sample = tick.sample();
    if (sample.acknowledged() > 0) {
      lastAcknowledgedMs = sample.endMs();
    } else if (sample.startMs() == 0 || tick.phase().equals("drain")) {
      lastAcknowledgedMs = -1;
    }
    return lastAcknowledgedMs < 0 ? 0 : sample.endMs() - lastAcknowledgedMs;
  }

  private void endLine() {
    if (pending != null && (!live || pending.troubled())) {
      keep(pending.line());
    }
    pending = null;
  }

  private void keep(String line) {
    out.println(live ? CLEAR_LINE + line : line);
  }
}
