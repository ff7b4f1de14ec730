package io.mqlab.engine.workload.operation;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Operation;
import io.mqlab.check.Op;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.lab.fault.ClientTargets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A workload's workers, which do a generator's operations at a schedule's times. */
public final class OperationWorkers implements AutoCloseable {
  private static final Duration CLOSE_TIME = Duration.ofSeconds(10);
  private static final long REVIVAL_POLL_NANOS = Duration.ofMillis(5).toNanos();

  private final List<OperationWorker> workers;
  private final Generator generator;
  private final Duration longestOperation;
  private final ThreadSet threads;
  private final Clock clock;
  private final AtomicLong taken = new AtomicLong();

  public OperationWorkers(
      int count,
      OperationSession session,
      Generator generator,
      OperationLog log,
      Duration longestOperation,
      ThreadSet.Failure failure,
      Clock clock) {
    this.workers =
        IntStream.range(0, count)
            .mapToObj(it -> new OperationWorker(it, count, session, log))
            .toList();
    this.generator = generator;
    this.longestOperation = longestOperation;
    this.threads = new ThreadSet(failure);
    this.clock = clock;
  }

  public void start(LoadSchedule schedule, long seed, IntFunction<SendMeter> meters) {
    SplittableRandom source = new SplittableRandom(seed);
    for (int index = 0; index < workers.size(); index++) {
      int worker = index;
      SplittableRandom random = source.split();
      threads.start(
          "worker-" + worker,
          () -> {
            try {
              work(worker, schedule, random, meters.apply(worker));
            } finally {
              workers.get(worker).retire();
            }
          });
    }
  }

  /** How many of the schedule's turns have been taken. */
  public long taken() {
    return taken.get();
  }

  public boolean done() {
    return threads.ended();
  }

  public ClientTargets writers() {
    return new WorkerTargets(workers, generator::writes, clock);
  }

  public ClientTargets readers() {
    return new WorkerTargets(workers, generator::reads, clock);
  }

  /**
   * Does the final operations with new clients, trying one worker after another, and says why they
   * were not all done, if they were not.
   *
   * @param wait gives the deadline of each operation in turn
   */
  public Optional<String> finish(Supplier<Deadline> wait, BooleanSupplier giveUp) {
    close();
    workers.forEach(OperationWorker::revive);
    int worker = 0;
    for (Operation planned : generator.finalOperations()) {
      Operation operation = new Operation(planned.f(), planned.value(), true);
      Deadline deadline = wait.get();
      String error = "there was no time for it";
      while (true) {
        if (deadline.passed() || giveUp.getAsBoolean()) {
          return Optional.of("The final " + operation.f() + " did not succeed: " + error + ".");
        }
        OperationWorker.Outcome outcome =
            workers
                .get(worker)
                .perform(operation, () -> deadline.passed() || giveUp.getAsBoolean())
                .orElseThrow();
        if (outcome.type() == Op.Type.OK) {
          break;
        }
        error = outcome.error().orElse("it failed");
        worker = (worker + 1) % workers.size();
        deadline.atMost(Duration.ofMillis(200)).sleep();
      }
    }
    return Optional.empty();
  }

  /** Drops every client. What is in flight ends as info. The schedule must have ended. */
  @Override
  public void close() {
    List<BooleanSupplier> closed = workers.stream().map(OperationWorker::kill).toList();
    Deadline deadline = clock.after(CLOSE_TIME);
    threads.awaitEnd(deadline);
    // One that hangs is left behind: its operation is on record as one that may yet take effect.
    closed.forEach(deadline::await);
  }

  private void work(int index, LoadSchedule schedule, SplittableRandom random, SendMeter meter) {
    OperationWorker worker = workers.get(index);
    LoadSchedule.Turns turns = schedule.turnsOf(index, workers.size());
    while (true) {
      // With no pace every turn is due at once, so a dead worker would use up its whole share.
      while (worker.dead() && !turns.paced() && turns.anotherIsDue() && !schedule.over()) {
        clock.pause(REVIVAL_POLL_NANOS);
      }
      long due = turns.await();
      if (due == LoadSchedule.NEVER) {
        return;
      }
      taken.incrementAndGet();
      if (worker.dead()) {
        continue; // A dead client's work is not done later.
      }
      Operation operation;
      synchronized (generator) {
        operation = generator.next(index, random);
      }
      long began = clock.nanos();
      Optional<OperationWorker.Outcome> outcome =
          worker.perform(operation, clock.after(longestOperation)::passed);
      Optional<String> error = outcome.flatMap(OperationWorker.Outcome::error);
      if (error.isPresent()) {
        meter.unacknowledged(
            0, 0, errorOf(outcome.get().type(), error.get()), began, clock.nanos());
      } else if (outcome.filter(OperationWorker.Outcome::didWork).isPresent()) {
        meter.acknowledged(0, 0, 0, due, began, clock.nanos());
      }
    }
  }

  private static SendError errorOf(Op.Type type, String text) {
    return new SendError(
        type == Op.Type.FAIL ? SendError.Kind.REFUSED : SendError.Kind.INDETERMINATE, text, "");
  }
}
