package io.mqlab.engine.workload.operation;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Workload;
import io.mqlab.engine.Run;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.WorkloadLine;
import io.mqlab.engine.workload.FaultDriver;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.engine.workload.Monitors;
import io.mqlab.engine.workload.Supervisor;
import io.mqlab.engine.workload.WorkloadContext;
import io.mqlab.result.run.OperationResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of a run from the first operation to the last, in a workload that is no queue. */
public record OperationWorkload(WorkloadContext context, Workload workload) {
  public Observations.ClientsSeen perform() {
    if (!(context.cluster().session() instanceof OperationSession session)) {
      throw new CannotRunException(
          "the plug-in offers the workload " + workload.name() + ", but no OperationSession.");
    }
    Run run = context.run();
    Scenario scenario = context.scenario();
    Supervisor supervisor = context.supervisor();
    Clock clock = context.clock();
    int count = scenario.load().producers();
    Generator generator = workload.generator().apply(count);
    WorkloadLine line = new WorkloadLine(run.broker().name(), workload.name());
    try (OperationLog log = new OperationLog(run.folder().history(), line, clock, run::scrub);
        OperationWorkers workers =
            new OperationWorkers(
                count,
                session,
                generator,
                log,
                scenario.drainTimeout(),
                supervisor.failure(),
                clock);
        Monitors monitors = new Monitors(context, () -> true, Optional.empty())) {
      LoadSchedule schedule =
          new LoadSchedule(scenario.load(), !scenario.faults().injected().isEmpty(), clock);
      workers.start(schedule, scenario.seed(), context.meter()::sender);
      FaultDriver faults = new FaultDriver(context, schedule, log::fault);
      long loadEndMs;
      try (faults) {
        faults.start(
            context.cluster().targets(),
            workers.writers(),
            workers.readers(),
            () -> log.succeeded(generator::showsProgress));
        loadEndMs = context.awaitEndOfLoad(schedule, workers::done);
      } finally {
        schedule.endNow();
      }

      long undone =
          supervisor.cutShort().isEmpty()
              ? schedule.unsent(workers.taken(), context.meter().neverSent())
              : 0;
      run.progress().begin("Doing the final operations");
      supervisor.await(scenario.drainTimeout(), workers::done);
      long workEndNanos = clock.nanos();
      if (context.disturbed()) {
        context.heal();
      }
      Optional<String> unfinished =
          workers.finish(() -> supervisor.deadline(scenario.drainTimeout()), supervisor::outOfTime);
      Map<String, OperationResult.Counts> counts = log.counts();
      List<String> writes = counts.keySet().stream().filter(generator::showsProgress).toList();
      run.progress().begin("Checking the history");
      return monitors.finish(
          loadEndMs,
          new Observations.Sending(0, undone),
          () -> Evidence.of(unfinished.isEmpty()),
          faults.records(),
          null,
          null,
          new Observations.Operations(counts, workEndNanos, writes, unfinished.orElse(null)));
    }
  }
}
