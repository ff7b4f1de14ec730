package io.mqlab.engine.judge;

import static io.mqlab.result.run.Claim.State.HOLDS;
import static io.mqlab.result.run.Claim.State.NOT_TESTED;
import static io.mqlab.result.run.Claim.State.UNKNOWN;
import static io.mqlab.result.run.Claim.Subject.FAULTS_IN_FORCE;

import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.FaultRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether each fault was in force, and for how long. */
record FaultClaim(RecordedRun run, FaultWindows windows) {
  private static final int MOST_UPGRADES_TOLD = 3;

  /** Empty for a benchmark in which nothing was meant to break, and nothing did. */
  Optional<Claim> claim() {
    List<String> doubts = new ArrayList<>();
    // Stress sets out to break things, and reports a crash as its result.
    if (run.plan().mode() != Mode.STRESS) {
      run.cluster()
          .crashes()
          .forEach((node, error) -> doubts.add(node + " stopped by itself: " + error + "."));
    }
    doubts.addAll(unproven());
    if (!doubts.isEmpty()) {
      return Optional.of(FAULTS_IN_FORCE.is(UNKNOWN, String.join(" ", doubts)));
    }
    if (!run.plan().faults().isEmpty()) {
      return Optional.of(inForce());
    }
    if (!run.faults().isEmpty()) {
      return Optional.of(
          FAULTS_IN_FORCE.is(
              NOT_TESTED, "The leader changed during the run, with no fault from mqlab."));
    }
    return run.plan().mode() == Mode.VERIFY
        ? Optional.of(FAULTS_IN_FORCE.is(NOT_TESTED, "No fault was injected."))
        : Optional.empty();
  }

  private Claim inForce() {
    Map<String, List<FaultRecord>> byName =
        run.faults().stream()
            .filter(fault -> fault.doubt() == null)
            .collect(
                Collectors.groupingBy(FaultRecord::name, LinkedHashMap::new, Collectors.toList()));
    List<String> lengths = new ArrayList<>();
    List<String> unnoticed = new ArrayList<>();
    List<String> tooShort = new ArrayList<>();
    byName.forEach(
        (name, faults) -> {
          LongSummaryStatistics ms =
              faults.stream().mapToLong(FaultRecord::lengthMs).summaryStatistics();
          String range =
              Stream.of(ms.getMin(), ms.getMax())
                  .map(Words::length)
                  .distinct()
                  .collect(Collectors.joining(" to "));
          lengths.add(
              name + (faults.size() > 1 ? " " + faults.size() + " times" : "") + " for " + range);
          boolean strikesClient =
              run.plan().faults().stream()
                  .anyMatch(it -> it.strikesClient() && it.name().equals(name));
          if (!strikesClient && faults.stream().noneMatch(windows::noticed)) {
            (ms.getMax() < FaultWindows.SHORTEST_TELLING_MS ? tooShort : unnoticed).add(name);
          }
        });
    // Only a scenario that sets the lengths has chosen one that tests nothing.
    boolean chosen = run.plan().fixedFaultLength() || run.plan().faultSteps() > 0;
    return FAULTS_IN_FORCE.is(
        tooShort.isEmpty() ? HOLDS : chosen ? NOT_TESTED : UNKNOWN,
        "In force: %s.%s%s"
                .formatted(Words.list(lengths), upgradeStory(), noClientNoticed(unnoticed, "."))
            + noClientNoticed(tooShort, ", which was too short to test anything."));
  }

  /** What became of an upgrade is the point of its run. */
  private String upgradeStory() {
    return upgrades()
        .map(it -> " Upgrade: " + it.description() + ".")
        .distinct()
        .limit(MOST_UPGRADES_TOLD)
        .collect(Collectors.joining());
  }

  private Stream<FaultRecord> upgrades() {
    List<String> upgrading =
        run.plan().faults().stream()
            .filter(it -> it.has(FaultKind.Trait.UPGRADES))
            .map(FaultKind::name)
            .toList();
    return run.faults().stream()
        .filter(it -> Boolean.TRUE.equals(run.plan().upgrades()) && upgrading.contains(it.name()));
  }

  private static String noClientNoticed(List<String> faults, String ending) {
    return faults.isEmpty() ? "" : " No client noticed " + String.join(" or ", faults) + ending;
  }

  private List<String> unproven() {
    RunPlan plan = run.plan();
    List<String> doubts = new ArrayList<>();
    List<String> neverBegun = new ArrayList<>();
    for (FaultKind kind : plan.injected()) {
      List<FaultRecord> tries =
          run.faults().stream().filter(it -> it.name().equals(kind.name())).toList();
      if (tries.isEmpty()) {
        neverBegun.add(kind.name());
      } else if (tries.stream().allMatch(fault -> fault.doubt() != null)) {
        doubts.add(
            "The fault %s proves nothing: %s.".formatted(kind, tries.get(0).doubt())
                + (kind.has(FaultKind.Trait.TARGETS_LEADER) && plan.fixedFaultLength()
                    ? " Without --fault-duration it lasts until a failover."
                    : ""));
      }
    }
    if (!neverBegun.isEmpty()) {
      String remedy = plan.queues() ? " Send more --messages." : " Lower --rate.";
      doubts.add(
          "The load ended before the fault%s %s began."
                  .formatted(neverBegun.size() == 1 ? "" : "s", Words.list(neverBegun))
              + (run.cutShort().isPresent() ? "" : remedy));
    }
    Optional<FaultRecord> missed =
        run.faults().stream().filter(it -> it.doubt() != null).findFirst();
    // A later round that goes well does not make up for an upgrade that did not.
    upgrades()
        .filter(it -> it.doubt() != null)
        .findFirst()
        .filter(any -> doubts.isEmpty())
        .ifPresent(it -> doubts.add("The upgrade did not go as planned: " + it.doubt() + "."));
    if (doubts.isEmpty()
        && plan.faultSteps() > 0
        && (plan.faultSteps() > run.faults().size() || missed.isPresent())) {
      doubts.add(
          "Not every step of the timeline took effect"
              + missed
                  .map(it -> " (" + it.name() + "): " + it.doubt() + ".")
                  .orElse(": the load ended first."));
    }
    if (plan.faults().contains(FaultKind.EXTERNAL) && run.faults().isEmpty()) {
      doubts.add("No failover or outage was seen during the run, so it says nothing about one.");
    }
    return doubts;
  }
}
