package io.mqlab.engine;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.OperationSession;
import io.mqlab.api.result.OperationResult;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Workload;
import io.mqlab.api.workload.WorkloadLine;
import io.mqlab.engine.load.Schedule;
import io.mqlab.engine.operate.Journal;
import io.mqlab.engine.operate.Workers;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of a run from the first operation to the last, in a workload that is no queue. */
final class OperationWorkload {

  private final Rig rig;
  private final Scenario scenario;
  private final Workload workload;
  private final OperationSession session;
  private final Generator generator;

  OperationWorkload(Rig rig, Workload workload) {
    this.rig = rig;
    this.scenario = rig.run.scenario();
    this.workload = workload;
    if (!(rig.stage.session() instanceof OperationSession operations)) {
      throw new CannotRunException(
          "the plug-in offers the workload " + workload.name() + ", but no OperationSession.");
    }
    this.session = operations;
    this.generator = workload.generator().apply(scenario.load().producers());
  }

  Observations.ClientsSeen perform() {
    int count = scenario.load().producers();
    WorkloadLine line = new WorkloadLine(rig.run.broker().name(), workload.name());
    try (Journal journal =
            new Journal(rig.run.folder().history(), line, rig.clock, rig.run::scrub);
        Workers workers =
            new Workers(
                count,
                session,
                generator,
                journal,
                scenario.drainTimeout(),
                rig.failure,
                rig.clock);
        Monitors monitors = rig.begin(() -> true)) {
      Schedule schedule =
          new Schedule(scenario.load(), !scenario.faults().injected().isEmpty(), rig.clock);
      workers.start(schedule, scenario.seed(), rig.meter::sender);
      FaultDriver faults = new FaultDriver(rig, schedule, journal::fault);
      long loadEndMs;
      try (faults) {
        faults.start(rig.stage.targets(), workers.writers(), workers.readers());
        loadEndMs = rig.awaitEndOfLoad(schedule, workers::done);
      } finally {
        schedule.endNow();
      }

      long undone =
          rig.cutShort().isEmpty() ? schedule.unsent(workers.taken(), rig.meter.neverSent()) : 0;
      rig.run.progress().note("Doing the final operations");
      rig.patience.await(scenario.drainTimeout(), workers::done);
      long workEndNanos = rig.clock.nanos();
      if (rig.disturbed()) {
        rig.heal();
      }
      Optional<String> unfinished =
          workers.finish(() -> rig.patience.deadline(scenario.drainTimeout()), rig.patience::spent);
      Map<String, OperationResult.Counts> counts = journal.counts();
      List<String> writes = counts.keySet().stream().filter(generator::showsProgress).toList();
      rig.run.progress().note("Checking the history");
      return rig.observe(
          monitors,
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
