package io.mqlab.engine.workload.operation;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.lab.fault.ClientTargets;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The workers that have some role, as a fault sees them. */
record WorkerTargets(List<OperationWorker> workers, IntPredicate role, Clock clock)
    implements ClientTargets {
  private static final Duration BUSY_WITHIN = Duration.ofSeconds(1);
  // An operation may last no more than a millisecond.
  private static final long POLL_NANOS = 100_000;

  @Override
  public List<Integer> atWork() {
    return IntStream.range(0, workers.size())
        .filter(role)
        .filter(it -> workers.get(it).atWork())
        .boxed()
        .toList();
  }

  @Override
  public boolean kill(int index) {
    OperationWorker worker = workers.get(index);
    Deadline deadline = clock.after(BUSY_WITHIN);
    while (!worker.busy() && !deadline.passed()) {
      clock.pause(POLL_NANOS);
    }
    boolean alive = worker.atWork();
    worker.kill();
    return alive;
  }

  @Override
  public void replace(int index) {
    workers.get(index).revive();
  }
}
