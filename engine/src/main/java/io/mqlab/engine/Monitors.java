package io.mqlab.engine;

import io.mqlab.api.broker.Gauges;
import io.mqlab.engine.measure.SavedMeasurements;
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
final class Monitors implements AutoCloseable {
  private static final Duration STOP_TIME = Duration.ofSeconds(20);
  private static final Duration LOOK_DURING_FAULTS = Duration.ofMillis(200);
  // Rare enough not to disturb a benchmark.
  private static final Duration LOOK_WHEN_CALM = Duration.ofSeconds(3);
  private static final Duration BETWEEN_READINGS = Duration.ofSeconds(1);

  private final Rig rig;
  private final Instant start;
  private final SampleWriter series;
  private final Threads threads;
  private final CountDownLatch stopped = new CountDownLatch(1);

  Monitors(Rig rig) {
    this.rig = rig;
    this.threads = new Threads(rig.failure);
    Optional<Gauges> gauges = rig.stage.session().ability(Gauges.class);
    Duration betweenLooks = rig.run.scenario().faults().any() ? LOOK_DURING_FAULTS : LOOK_WHEN_CALM;
    this.series = rig.run.folder().writeSamples();
    this.start = rig.clock.begin();
    series.begin(start);
    rig.watch.begin();
    repeat(threads, "meter", () -> rig.meter.nextTick().remaining(), () -> rig.meter.tick(series));
    // These may be waiting on a node that is down, and nothing needs their last answer.
    Threads unawaited = new Threads(rig.failure);
    repeat(unawaited, "watch", () -> betweenLooks, rig.watch::look);
    repeat(unawaited, "log", () -> LOOK_WHEN_CALM, rig::watchLog);
    // The first comes early, so that even a short run sees a disk that is nearly full.
    Iterator<Duration> waits =
        Stream.iterate(LOOK_DURING_FAULTS, any -> BETWEEN_READINGS).iterator();
    repeat(unawaited, "gauges", waits::next, () -> rig.resources.ask(gauges));
  }

  Instant start() {
    return start;
  }

  SavedMeasurements finish() {
    stop();
    return rig.meter.finish(series, rig.run::scrub);
  }

  @Override
  public void close() {
    stop();
    series.close();
  }

  private void stop() {
    stopped.countDown();
    threads.awaitEnd(rig.clock.after(STOP_TIME));
  }

  private void repeat(Threads among, String name, Supplier<Duration> wait, Runnable task) {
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
