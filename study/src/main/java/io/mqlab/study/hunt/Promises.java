package io.mqlab.study.hunt;

import io.mqlab.ability.SafeSettings;
import io.mqlab.ability.SafeSettings.Tolerance;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import java.util.List;
import java.util.Optional;

/** Tells faults that a system must survive from those under which it may lose messages. */
final class Promises {
  private Promises() {}

  /** Why the faults ask too much, if they do. Only those that destroy data can. */
  static Optional<String> exceeded(Scenario scenario, Optional<SafeSettings> settings) {
    FaultPlan plan = scenario.faults();
    boolean synced = settings.filter(it -> it.syncs(scenario)).isPresent();
    List<FaultKind> losing =
        plan.kinds().stream()
            .filter(it -> it.needs(Need.DAMAGE) || (it.needs(Need.POWER_CUT) && !synced))
            .toList();
    if (losing.isEmpty()) {
      return Optional.empty();
    }
    // Of more replicas, a minority is more than one.
    Tolerance tolerance =
        settings
            .filter(any -> scenario.replicas() == 3 || scenario.replicas() == 4)
            .map(it -> it.tolerance(scenario))
            .orElse(Tolerance.NONE);
    // Damage keeps to one minority for a whole run, and a power cut does not.
    boolean cutsPower = losing.stream().anyMatch(it -> it.needs(Need.POWER_CUT));
    boolean oneAtATime =
        plan.overlap() == 1
            && losing.stream()
                .allMatch(
                    it -> it.needs(Need.DAMAGE) || (it.canBeAimed() && !plan.targets().isEmpty()));
    boolean survivable =
        tolerance != Tolerance.NONE
            && plan.timeline().stream().noneMatch(step -> losesData(step, losing))
            && (oneAtATime || (!cutsPower && tolerance == Tolerance.ONE_REPLICA_DURING_FAULTS));
    return survivable
        ? Optional.empty()
        : Optional.of(
            "with these options, %s may destroy more than the system promises to survive, so a loss would be no bug. To test that, use verify."
                .formatted(losing.get(0)));
  }

  /** A timeline does not wait for the cluster to be whole between its faults. */
  private static boolean losesData(Step step, List<FaultKind> losing) {
    return losing.stream().anyMatch(it -> step.fault().equals(Optional.of(it.name())));
  }
}
