package io.mqlab.engine.record.measure;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.Sample;
import io.mqlab.store.run.SampleWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers the clients' meters at intervals, streams the series and keeps the totals. */
public final class Meter {
  private static final Duration SHORT_RUN = Duration.ofMinutes(1);

  /** One takes up to 200 KB, so more clients than this share them. */
  private static final int MOST_HISTOGRAMS = 64;

  private final List<SendMeter> senders;
  private final List<ReceiveMeter> receivers;
  private final long warmupMs;
  private final long intervalMs;
  private final boolean keepsOutages;
  private final Progress.Success success;
  private final int groups;
  private final Supplier<Map<String, Double>> gauges;
  private final Clock clock;
  private final Progress.Listener progress;

  private final MeasuredInterval warmup = new MeasuredInterval();
  private final MeasuredInterval measured = new MeasuredInterval();
  private final MeasuredInterval underLoad = new MeasuredInterval();
  private final List<Outage> outages = new ArrayList<>();
  private final Recovery recovery = new Recovery();
  private MeasuredInterval current = new MeasuredInterval();
  private MeasuredInterval lap = new MeasuredInterval();
  private long intervalStartMs;
  private long warmupEndMs;
  private long loadEndMs = Long.MAX_VALUE;
  private boolean paused;

  public Meter(
      Scenario scenario,
      boolean unconfirmed,
      Supplier<Map<String, Double>> gauges,
      Clock clock,
      Progress.Listener progress) {
    Load load = scenario.load();
    List<IntervalCounts> counts =
        Stream.generate(IntervalCounts::new)
            .limit(Math.min(MOST_HISTOGRAMS, load.producers()))
            .toList();
    this.senders =
        IntStream.range(0, load.producers())
            .mapToObj(it -> new SendMeter(counts.get(it % counts.size())))
            .toList();
    this.groups = load.readingGroups();
    this.receivers =
        Stream.generate(ReceiveMeter::new)
            .limit(Math.min(MOST_HISTOGRAMS, (long) groups * load.consumers()))
            .toList();
    this.warmupMs = load.warmup().toMillis();
    this.intervalMs = intervalMs(load.duration());
    this.keepsOutages = scenario.faults().any();
    this.success =
        !scenario.queues()
            ? Progress.Success.SUCCEEDED
            : unconfirmed ? Progress.Success.SENT : Progress.Success.ACKNOWLEDGED;
    this.gauges = gauges;
    this.clock = clock;
    this.progress = progress;
  }

  public static long intervalMs(Optional<Duration> duration) {
    return duration.filter(it -> it.compareTo(SHORT_RUN) <= 0).isPresent() ? 500 : 1000;
  }

  public SendMeter sender(int index) {
    return senders.get(index);
  }

  public ReceiveMeter receiver(int index) {
    return receivers.get(index % receivers.size());
  }

  /** When the current interval should end. One ends with the warm-up. */
  public synchronized Deadline nextTick() {
    long next = (intervalStartMs / intervalMs + 1) * intervalMs;
    long at = intervalStartMs < warmupMs ? Math.min(next, warmupMs) : next;
    return new Deadline(clock, TimeUnit.MILLISECONDS.toNanos(at));
  }

  public synchronized void tick(SampleWriter series) {
    endInterval(series, false);
  }

  public synchronized void loadEnded() {
    loadEndMs = clock.millis();
  }

  /** Whether no load is offered for now, as between the steps of a search. */
  public synchronized void paused(boolean paused) {
    this.paused = paused;
  }

  /** Cheaper than {@link #totals}, and up to an interval behind. */
  public synchronized long acknowledgedByLastTick() {
    return warmup.sent.messages() + measured.sent.messages();
  }

  public synchronized Totals totals() {
    gather(false);
    List<MeasuredInterval> all = List.of(warmup, measured, current);
    return new Totals(
        all.stream().mapToLong(it -> it.sent.messages()).sum(),
        all.stream().mapToLong(it -> it.sent.bytes()).sum(),
        all.stream().mapToLong(it -> it.unacknowledged).sum(),
        all.stream().mapToLong(it -> it.received.messages()).sum());
  }

  /** All that has been measured since the last call. */
  public synchronized MeasuredInterval lap() {
    gather(false);
    MeasuredInterval finished = lap;
    lap = new MeasuredInterval();
    return finished;
  }

  /**
   * Counts messages that were due but still unsent when their time was up, each with the time that
   * it had waited by then. Leaving them out would hide a stall at the end of a run.
   */
  public Unsent neverSent() {
    return totals().acknowledged() == 0 ? (nanos, messages) -> {} : this::timeUnsent;
  }

  private synchronized void timeUnsent(long waitedNanos, long messages) {
    for (MeasuredInterval interval : List.of(current, lap)) {
      interval.sent.time(waitedNanos, messages);
      if (groups > 0) {
        interval.received.time(waitedNanos, messages * groups);
      }
    }
  }

  /** The errors so far, commonest first. */
  public List<SendMeter.ErrorCount> errors() {
    return SendMeter.ErrorCount.sum(senders.stream().flatMap(sender -> sender.errors().stream()));
  }

  /** The longest that ended in each interval, in runs with faults. */
  public synchronized List<Outage> outages() {
    return List.copyOf(outages);
  }

  /** Whether a send has failed, or writes have stood still for so long. */
  public synchronized boolean sawTrouble(Duration outage) {
    return totals().unacknowledged() > 0
        || Stream.of(warmup, measured, current)
            .anyMatch(it -> it.longestOutage.millis() >= outage.toMillis());
  }

  /** Whether sends have been working again, since some time after this one. */
  public synchronized boolean recoveredSince(long millis) {
    return recovery.holdsSince(millis);
  }

  /** Errors are quoted, so they are scrubbed of secrets. */
  public synchronized SavedMeasurements finish(SampleWriter series, UnaryOperator<String> scrub) {
    endInterval(series, true);
    return new SavedMeasurements(
        SavedMeasurements.Interval.of(warmup),
        SavedMeasurements.Interval.of(measured),
        warmupEndMs,
        measured.meanReadings(),
        underLoad.meanReadings(),
        Runtime.getRuntime().availableProcessors(),
        errors().stream()
            .map(it -> new SendMeter.ErrorCount(it.example().scrubbed(scrub), it.count()))
            .toList(),
        receivers.stream()
            .map(ReceiveMeter::early)
            .reduce(ReceiveMeter.Early.NONE, ReceiveMeter.Early::plus));
  }

  private void gather(boolean last) {
    MeasuredInterval fresh = new MeasuredInterval();
    senders.forEach(sender -> sender.moveTo(fresh, last));
    receivers.forEach(receiver -> receiver.moveTo(fresh));
    current.add(fresh);
    lap.add(fresh);
  }

  private void endInterval(SampleWriter series, boolean last) {
    // Read before gathering: whatever is counted after the warm-up then ended after its end.
    long now = Math.max(intervalStartMs + 1, clock.millis());
    gather(last);
    Map<String, Double> readings = gauges.get();
    boolean warming = intervalStartMs < warmupMs;
    for (MeasuredInterval total : List.of(warming ? warmup : measured, lap)) {
      total.addReadings(readings, now - intervalStartMs);
    }
    (warming ? warmup : measured).add(current);
    if (warming) {
      warmupEndMs = now;
    } else if (intervalStartMs < loadEndMs) {
      underLoad.addReadings(readings, now - intervalStartMs);
    }
    if (keepsOutages && current.longestOutage.millis() > 0) {
      outages.add(current.longestOutage);
    }
    Sample sample =
        new Sample(
            intervalStartMs,
            now,
            current.sent.messages(),
            current.unacknowledged,
            current.refused,
            current.received.messages(),
            current.latencies(),
            current.longestOutage.millis(),
            readings);
    series.append(sample, warming, current.sent.latencyMicros(), current.received.latencyMicros());
    recovery.add(sample);
    String phase = now > loadEndMs ? "drain" : paused ? "pause" : warming ? "warm-up" : "load";
    progress.on(
        new Progress.Tick(
            phase, sample, success, current.sent.buckets(), current.received.buckets()));
    current = new MeasuredInterval();
    intervalStartMs = now;
  }

  /** Takes the least time that some unsent messages had waited, and their number. */
  @FunctionalInterface
  public interface Unsent {
    void waited(long nanos, long messages);
  }
}
