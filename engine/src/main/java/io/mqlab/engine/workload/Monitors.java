package io.mqlab.engine.workload;

import io.mqlab.api.broker.Gauges;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Run;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.engine.cluster.FaultRecords;
import io.mqlab.engine.cluster.LogWatch;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.StressResult;
import io.mqlab.store.run.SampleWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Begins a run's clock, and runs the threads that measure it and watch its cluster. */
public final class Monitors implements AutoCloseable {
  private static final Duration STOP_TIME = Duration.ofSeconds(20);
  private static final Duration POLL_DURING_FAULTS = Duration.ofMillis(200);
  // Rare enough not to disturb a benchmark.
  private static final Duration POLL_WHEN_CALM = Duration.ofSeconds(3);
  private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

  private final WorkloadContext context;
  private final Meter meter;
  private final ClusterWatch watch;
  private final Instant start;
  private final SampleWriter series;
  private final ThreadSet threads;
  private final CountDownLatch stopped = new CountDownLatch(1);

  /** Waits until the clients are ready, sets the clock to zero and starts measuring. */
  public Monitors(WorkloadContext context, BooleanSupplier ready, Optional<LogWatch> log) {
    this.context = context;
    this.meter = context.meter();
    this.watch = context.watch();
    this.threads = new ThreadSet(context.supervisor().failure());
    context.run().progress().phase("Waiting for the clients to be ready");
    awaitStart(context, ready);
    plannedLength(context.scenario())
        .ifPresentOrElse(
            it -> context.run().progress().phase("Load", it),
            () -> context.run().progress().phase("Load"));
    Optional<Gauges> gauges = context.cluster().session().ability(Gauges.class);
    Duration pollInterval = context.scenario().faults().any() ? POLL_DURING_FAULTS : POLL_WHEN_CALM;
    this.series = context.run().folder().writeSamples();
    this.start = context.clock().begin();
    series.begin(start);
    watch.begin();
    repeat(threads, "meter", () -> meter.nextTick().remaining(), () -> meter.tick(series));
    // These may be waiting on a node that is down, and nothing needs their last answer.
    ThreadSet unawaited = new ThreadSet(context.supervisor().failure());
    repeat(unawaited, "watch", () -> pollInterval, watch::poll);
    log.ifPresent(it -> repeat(unawaited, "log", () -> POLL_WHEN_CALM, it::poll));
    // The first comes early, so that even a short run sees a disk that is nearly full.
    Iterator<Duration> waits =
        Stream.iterate(POLL_DURING_FAULTS, any -> BETWEEN_READINGS).iterator();
    repeat(unawaited, "gauges", waits::next, () -> context.gauges().ask(gauges));
  }

  /** Faults may make it longer. In stress, the duration is only that of a step. */
  private static Optional<Duration> plannedLength(Scenario scenario) {
    Load load = scenario.load();
    Stream<Duration> byCount =
        load.messages().isPresent() && load.ratePerSecond().isPresent()
            ? Stream.of(
                Duration.ofSeconds(
                    (long)
                        Math.min(
                            1e9,
                            (double) load.messages().getAsLong()
                                / load.ratePerSecond().getAsDouble())))
            : Stream.empty();
    return Stream.concat(load.duration().map(load.warmup()::plus).stream(), byCount)
        .filter(any -> scenario.mode() != Mode.STRESS)
        .min(Comparator.naturalOrder());
  }

  private static void awaitStart(WorkloadContext context, BooleanSupplier ready) {
    // Polled once beforehand, since the first poll is slow and the start will not wait.
    context.watch().poll();
    context.gauges().read();
    BooleanSupplier readyUnlessStopped =
        () -> {
          context.supervisor().refuseIfStopped();
          return ready.getAsBoolean();
        };
    context.peers().agreeOnStart(readyUnlessStopped, context.clock());
    // Rates are over the time since the last reading.
    context.gauges().read();
  }

  /** Ends the measuring, and gives the clients' side of the run once the evidence is in. */
  public Observations.ClientsSeen finish(
      long loadEndMs,
      Observations.Sending sending,
      Supplier<Evidence> evidence,
      List<FaultRecord> injected,
      @Nullable StressResult stress,
      @Nullable BacklogResult backlog,
      Observations.@Nullable Operations operations) {
    Run run = context.run();
    stop();
    SavedMeasurements measured = meter.finish(series, run::scrub);
    watch.endTimelines();
    long endMs = Math.max(context.clock().millis(), loadEndMs);
    return new Observations.ClientsSeen(
        start.toString(),
        new Phases(Math.min(measured.warmupEndMs(), loadEndMs), loadEndMs, endMs),
        measured,
        sending,
        evidence.get(),
        context.supervisor().cutShort().map(run::scrub).orElse(null),
        FaultRecords.complete(
            run.scenario().faults(), injected, watch.disruptions(), meter.outages()),
        stress,
        backlog,
        operations,
        null);
  }

  @Override
  public void close() {
    stop();
    series.close();
  }

  private void stop() {
    stopped.countDown();
    threads.awaitEnd(context.clock().after(STOP_TIME));
  }

  private void repeat(ThreadSet among, String name, Supplier<Duration> wait, Runnable task) {
    among.start(
        name,
        () -> {
          try {
            while (!stopped.await(wait.get().toNanos(), TimeUnit.NANOSECONDS)) {
              task.run();
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }
}
