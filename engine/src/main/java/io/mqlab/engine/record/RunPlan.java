package io.mqlab.engine.record;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Slo;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.api.scenario.Topics;
import io.mqlab.api.workload.Workload;
import io.mqlab.check.Guarantee;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioBundle;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run set out to do: as much of its {@link Scenario} as judging needs. It refers to no file,
 * plug-in or secret, so a run can be judged anywhere.
 *
 * @param partitions of each topic; null for the user's own
 * @param delays those that were in force throughout, in words; null if none were
 * @param faultSteps how many steps of the timeline are faults
 * @param upgrades true if the nodes are moved to another release
 */
public record RunPlan(
    Mode mode,
    String name,
    String target,
    Timeouts timeouts,
    long seed,
    String workload,
    Guarantee guarantee,
    List<String> slos,
    int producers,
    int consumers,
    int groups,
    @Nullable Double ratePerSecond,
    @Nullable Long messages,
    @Nullable Long durationMs,
    long warmupMs,
    @Nullable Integer partitions,
    boolean sharesMachine,
    @Nullable List<String> delays,
    List<FaultKind> faults,
    long faultSteps,
    boolean fixedFaultLength,
    @Nullable Boolean upgrades) {

  public static RunPlan of(ResolvedScenario resolved) {
    Scenario scenario = resolved.scenario();
    Load load = scenario.load();
    FaultPlan faults = scenario.faults();
    return new RunPlan(
        scenario.mode(),
        scenario.name(),
        ScenarioBundle.plainTarget(resolved),
        scenario.cluster().timeouts(),
        scenario.seed(),
        scenario.workload(),
        scenario.guarantee(),
        scenario.slos().stream().map(Slo::text).toList(),
        load.producers(),
        load.consumers(),
        load.readingGroups(),
        load.ratePerSecond().isPresent() ? load.ratePerSecond().getAsDouble() : null,
        load.messages().isPresent() ? load.messages().getAsLong() : null,
        load.duration().map(Duration::toMillis).orElse(null),
        load.warmup().toMillis(),
        scenario.topics() instanceof Topics.Created topics ? topics.partitions() : null,
        scenario.sharesMachine(),
        scenario.cluster().zones().delayed() ? scenario.cluster().zones().delays() : null,
        faults.any() ? faults.kinds() : List.of(),
        faults.timeline().stream().filter(step -> step.fault().isPresent()).count(),
        faults.duration().isPresent(),
        faults.upgrade().isPresent() ? Boolean.TRUE : null);
  }

  RunPlan atRate(double perSecond) {
    return new RunPlan(
        mode,
        name,
        target,
        timeouts,
        seed,
        workload,
        guarantee,
        slos,
        producers,
        consumers,
        groups,
        perSecond,
        messages,
        durationMs,
        warmupMs,
        partitions,
        sharesMachine,
        delays,
        faults,
        faultSteps,
        fixedFaultLength,
        upgrades);
  }

  public boolean queues() {
    return workload.equals(Workload.QUEUE);
  }

  /** Whether it only reads what others have sent. */
  public boolean readsOnly() {
    return producers == 0 && partitions == null;
  }

  /** The faults that mqlab itself brings about. */
  public List<FaultKind> injected() {
    return faults.stream().filter(FaultKind::injected).toList();
  }
}
