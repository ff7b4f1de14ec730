package io.mqlab.engine.judge;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.GaugeReadings;
import io.mqlab.ability.doctor.ResourceRules;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.Phases;
import java.util.List;
import java.util.stream.Stream;

/** What only the samples of a benchmark's measured load can show. */
final class SeriesFindings {
  private SeriesFindings() {}

  static List<Finding> of(RecordedRun run) {
    RunPlan plan = run.plan();
    Phases phases = run.phases();
    if (plan.mode() == Mode.VERIFY) {
      return List.of();
    }
    // Faults, stress and a backlog change the load on purpose, so only a plain run can drift.
    boolean steady =
        plan.mode() == Mode.BENCH
            && plan.faults().isEmpty()
            && run.first().clients().backlog() == null
            && phases.loadEndMs() - phases.warmupEndMs() >= Drift.SHORTEST_MS;
    Drift drift = new Drift(phases);
    GaugeReadings readings = new GaugeReadings(gauge -> "The run did not read it.");
    run.series()
        .accept(
            sample -> {
              if (sample.startMs() >= phases.warmupEndMs()
                  && sample.endMs() <= phases.loadEndMs()) {
                readings.add(sample.gauges());
                if (steady) {
                  drift.add(sample);
                }
              }
            });
    return Stream.concat(
            drift.findings().stream(),
            Diagnosis.of(readings, ResourceRules.ALL).annotations().stream())
        .toList();
  }
}
