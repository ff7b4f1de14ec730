package io.mqlab.engine.cluster;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.engine.record.measure.Outage;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Sets each fault beside what it did to the writes. */
public final class FaultRecords {
  // A client stalls a little before the cluster admits to anything, and recovers a little after.
  private static final long NEAR_MS = 1000;

  private FaultRecords() {}

  public static List<FaultRecord> complete(
      FaultPlan plan,
      List<FaultRecord> injected,
      List<ClusterWatch.Disruption> disruptions,
      List<Outage> outages) {
    List<FaultRecord> faults =
        plan.injected().isEmpty()
            // A failover that no one asked for still explains the figures round it.
            ? disruptions.stream()
                .filter(it -> plan.external() || it.failover() != null)
                .flatMap(it -> external(it, outages).stream())
                .toList()
            : injected;
    List<FaultRecord> completed = new ArrayList<>();
    for (FaultRecord fault : faults) {
      // Faults that overlap share the blame.
      long until =
          faults.stream()
              .mapToLong(FaultRecord::startMs)
              .filter(start -> start > fault.endMs())
              .min()
              .orElse(Long.MAX_VALUE);
      completed.add(
          fault.withWriteOutage(
              outages.stream()
                  .filter(it -> it.endMs() > fault.startMs() && it.startMs() < until - NEAR_MS / 10)
                  .map(Outage::millis)
                  .max(Comparator.naturalOrder())
                  .orElse(null)));
    }
    return completed;
  }

  /**
   * The user's fault began when writes first stalled, which may be well before it could be seen.
   */
  private static Optional<FaultRecord> external(
      ClusterWatch.Disruption disruption, List<Outage> outages) {
    OptionalLong stalledAt =
        outages.stream()
            .filter(it -> it.millis() >= NEAR_MS)
            .filter(it -> it.endMs() + NEAR_MS >= disruption.startMs())
            .filter(it -> it.startMs() <= disruption.endMs())
            .mapToLong(Outage::startMs)
            .min();
    if (stalledAt.isEmpty() && !disruption.reported()) {
      return Optional.empty(); // One slow answer is no fault.
    }
    Failover failover = disruption.failover();
    String description =
        failover != null
            ? failover.from() + " lost the leadership"
            : disruption.reported() ? "a replica was out of sync" : "the cluster did not answer";
    return Optional.of(
        new FaultRecord(
            FaultKind.EXTERNAL.toString(),
            failover == null ? List.of() : List.of(failover.from()),
            description,
            Math.min(disruption.startMs(), stalledAt.orElse(Long.MAX_VALUE)),
            disruption.endMs(),
            null,
            failover,
            null,
            null,
            null,
            null));
  }
}
