package io.mqlab.cli.output;

import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.report.PlainText;
import io.mqlab.report.run.ProgressSpan;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Shows progress. A line that stays covers all the time since the one before. A terminal has one
 * line that is redrawn for each interval, and keeps only those others that tell of trouble.
 */
public final class ProgressPrinter implements Progress.Listener, AutoCloseable {
  private static final String CLEAR_LINE = "\r\u001b[K";
  private static final long LINE_EVERY_MS = 5000;
  private static final long LIVE_SILENCE_MS = 1500;
  private static final long LOGGED_SILENCE_MS = 8000;

  private final PrintWriter out;
  private final boolean live;
  private boolean showsIntervals = true;
  private @Nullable ProgressSpan pending;

  /** The end of this run's last interval with an acknowledgement; negative before the first. */
  private long lastAcknowledgedMs = -1;

  private final Clock clock;
  private final CountDownLatch closed = new CountDownLatch(1);
  private String phase = "";
  private long phaseBeganMs;
  private long spokeMs;
  private boolean spoke;
  private @Nullable Deadline phaseEnd;
  private @Nullable Deadline wholeEnd;

  public ProgressPrinter(PrintWriter out, boolean live, Clock clock) {
    this.out = out;
    this.live = live;
    this.clock = clock;
    this.spokeMs = clock.millis();
  }

  /** One that also breaks any silence, until it is closed. */
  public static ProgressPrinter start(PrintWriter err) {
    ProgressPrinter printer = new ProgressPrinter(err, Terminal.showsLiveProgress(), Clock.SYSTEM);
    Daemons.start(
        "progress",
        () ->
            Failable.run(
                () -> {
                  while (!printer.closed.await(1, TimeUnit.SECONDS)) {
                    printer.breakSilence();
                  }
                }));
    return printer;
  }

  /** Tells the phase, if nothing has been said for a while. */
  synchronized void breakSilence() {
    long now = clock.millis();
    if (closed.getCount() == 0
        || phase.isEmpty()
        || now - spokeMs < (live ? LIVE_SILENCE_MS : LOGGED_SILENCE_MS)) {
      return;
    }
    String times =
        " ("
            + Words.clock(now - phaseBeganMs)
            + " so far"
            + left().map(it -> ", about " + it).orElse("")
            + ")";
    String line = StringUtils.abbreviate(phase, ProgressSpan.COLUMNS - times.length()) + times;
    if (live) {
      out.print(CLEAR_LINE + line);
    } else {
      keep(line);
    }
    out.flush();
  }

  /** Nothing is said of a time that has been overrun. */
  private Optional<String> left() {
    return Stream.of(phaseEnd, wholeEnd)
        .filter(it -> it != null && !it.passed())
        .map(it -> Objects.requireNonNull(it).remaining())
        .max(Comparator.naturalOrder())
        .map(it -> Words.clock(it.toMillis() + 999) + " left");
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
    } else if (progress instanceof Progress.Note note) {
      endLine();
      keep(PlainText.line(note.text()));
    } else if (progress instanceof Progress.Phase next) {
      phase = PlainText.line(next.name());
      phaseBeganMs = clock.millis();
      phaseEnd = next.leftMs() == null ? null : clock.after(Duration.ofMillis(next.leftMs()));
    } else if (progress instanceof Progress.TimeLeft left) {
      wholeEnd = clock.after(Duration.ofMillis(left.millis()));
    }
    out.flush();
  }

  @Override
  public synchronized void close() {
    if (closed.getCount() == 0) {
      return;
    }
    closed.countDown();
    endLine();
    out.print(live ? CLEAR_LINE : spoke ? System.lineSeparator() : "");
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
      out.print(CLEAR_LINE + interval.line(left().orElse("")));
      spokeMs = clock.millis();
    }
  }

  /** A stall that has not ended has no latency yet, and shows only in this. */
  private long silentMs(Progress.Tick tick) {
    Sample sample = tick.sample();
    if (sample.acknowledged() > 0 || !tick.offersLoad()) {
      lastAcknowledgedMs = sample.endMs();
    } else if (sample.startMs() == 0) {
      lastAcknowledgedMs = -1;
    }
    return lastAcknowledgedMs < 0 ? 0 : sample.endMs() - lastAcknowledgedMs;
  }

  private void endLine() {
    if (pending != null && (!live || pending.troubled())) {
      keep(pending.line(live ? "" : left().orElse("")));
    }
    pending = null;
  }

  private void keep(String line) {
    out.println(live ? CLEAR_LINE + line : line);
    spoke = true;
    spokeMs = clock.millis();
  }
}
