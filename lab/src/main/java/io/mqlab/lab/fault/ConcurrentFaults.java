package io.mqlab.lab.fault;

import io.mqlab.lab.Parallel;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Faults that go on side by side. The failure of one heals them all. */
final class ConcurrentFaults implements AutoCloseable {
  private final List<FaultExecution> started = new CopyOnWriteArrayList<>();
  private final Parallel threads = new Parallel();

  void start(FaultExecution execution) {
    started.add(execution);
    threads.start(
        () -> {
          try {
            execution.run();
          } catch (RuntimeException e) {
            started.forEach(FaultExecution::heal);
            throw e;
          }
        });
  }

  List<FaultExecution> inForce() {
    return started.stream().filter(execution -> !execution.ended()).toList();
  }

  boolean failed() {
    return threads.failed();
  }

  @Override
  public void close() {
    threads.close();
  }
}
