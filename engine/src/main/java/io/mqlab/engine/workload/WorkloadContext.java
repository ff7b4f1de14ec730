package io.mqlab.engine.workload;

import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Run;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.record.measure.GaugeCollector;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.lab.cluster.Node;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What any workload runs with, and the steps that all workloads take alike. */
public record WorkloadContext(
    Run run,
    ClusterUnderTest cluster,
    Peers peers,
    RunClock clock,
    GaugeCollector gauges,
    Meter meter,
    ClusterWatch watch,
    Supervisor supervisor) {
  private static final Duration SETTLE_TIME = Duration.ofSeconds(30);

  public static WorkloadContext of(
      Run run, ClusterUnderTest cluster, Peers peers, DiskGuard disks) {
    Scenario scenario = run.scenario();
    RunClock clock = new RunClock(run.clock());
    GaugeCollector gauges = cluster.gauges(run.clock());
    Meter meter = new Meter(scenario, cluster.unconfirmed(), gauges::read, clock, run.progress());
    ClusterWatch watch = new ClusterWatch(cluster.leaders(), cluster.targets(), clock);
    Supplier<Map<String, Double>> remoteDisks =
        () -> scenario.sharesMachine() ? Map.of() : gauges.diskReadings(scenario.startsCluster());
    Supervisor supervisor =
        new Supervisor(
            run,
            watch::refresh,
            () ->
                cluster.failure().or(() -> disks.check(remoteDisks.get())).or(peers::stopRequest));
    return new WorkloadContext(run, cluster, peers, clock, gauges, meter, watch, supervisor);
  }

  public Scenario scenario() {
    return run.scenario();
  }

  /** Waits until the schedule is over or the clients are done, and returns when the load ended. */
  public long awaitEndOfLoad(LoadSchedule schedule, BooleanSupplier clientsDone) {
    if (!supervisor.superviseUntil(() -> clientsDone.getAsBoolean() || schedule.over())) {
      schedule.endNow();
      // One shard's trouble spoils the run, so it ends the load of all.
      if (peers.stopRequest().isEmpty()) {
        supervisor.cutShort().map(run::scrub).ifPresent(peers::requestStop);
      }
    }
    long endNanos = schedule.endNanos(clock.nanos());
    // The last turn may be due a whole spacing before the end, and that time is load too.
    supervisor.superviseUntil(new Deadline(clock, endNanos)::passed);
    meter.loadEnded();
    return Math.min(endNanos, clock.nanos()) / 1_000_000;
  }

  /** Whether anything has happened to the cluster, by mqlab's doing or not. */
  public boolean disturbed() {
    return scenario().faults().any()
        || !watch.disruptions().isEmpty()
        || !cluster.crashes().isEmpty();
  }

  /** Revives the nodes, and waits until they agree on leaders: a stale one gives stale answers. */
  public void heal() {
    cluster.targets().nodes().forEach(Node::revive);
    long since = clock.millis();
    boolean repairable = !cluster.targets().nodes().isEmpty();
    Predicate<Leaders.View> settled = view -> repairable ? view.whole() : view.leader() != null;
    if (watch.canSeeLeaders()) {
      supervisor.await(SETTLE_TIME, () -> watch.viewSince(since).filter(settled).isPresent());
    }
  }
}
