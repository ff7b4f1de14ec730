package io.mqlab.engine.workload;

import io.mqlab.api.broker.Gauges;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.engine.run.ThreadSet;
import io.mqlab.store.run.SampleWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Begins a run's clock, and runs the threads that measure it and watch its cluster. */
public final class Monitors implements AutoCloseable {
  private static final Duration STOP_TIME = Duration.ofSeconds(20);
  private static final Duration LOOK_DURING_FAULTS = Duration.ofMillis(200);
  // Rare enough not to disturb a benchmark.
  private static final Duration LOOK_WHEN_CALM = Duration.ofSeconds(3);
  private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

  private final WorkloadContext context;
  private final Instant start;
  private final SampleWriter series;
  private final ThreadSet set;
  private final CountDownLatch stopped = new CountDownLatch(1);

  Monitors(WorkloadContext context) {
    this.context = context;
    this.set = new ThreadSet(context.failure);
    Optional<Gauges> gauges = context.stage.session().ability(Gauges.class);
    Duration betweenLooks =
        context.run.scenario().faults().any() ? LOOK_DURING_FAULTS : LOOK_WHEN_CALM;
    this.series = context.run.folder().writeSamples();
    this.start = context.clock.begin();
    series.begin(start);
    context.watch.begin();
    repeat(
        set, "meter", () -> context.meter.nextTick().remaining(), () -> context.meter.tick(series));
    // These may be waiting on a node that is down, and nothing needs their last answer.
    ThreadSet unawaited = new ThreadSet(context.failure);
    repeat(unawaited, "watch", () -> betweenLooks, context.watch::look);
    repeat(unawaited, "log", () -> LOOK_WHEN_CALM, context::watchLog);
    // The first comes early, so that even a short run sees a disk that is nearly full.
    Iterator<Duration> waits =
        Stream.iterate(LOOK_DURING_FAULTS, any -> BETWEEN_READINGS).iterator();
    repeat(unawaited, "gauges", waits::next, () -> context.resources.ask(gauges));
  }

  Instant start() {
    return start;
  }

  SavedMeasurements finish() {
    stop();
    return context.meter.finish(series, context.run::scrub);
  }

  @Override
  public void close() {
    stop();
    series.close();
  }

  private void stop() {
    stopped.countDown();
    set.awaitEnd(context.clock.after(STOP_TIME));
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
