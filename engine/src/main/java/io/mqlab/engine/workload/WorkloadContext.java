package io.mqlab.engine.workload;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Session;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.FaultRecords;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.measure.GaugeCollector;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.engine.run.Cancellation;
import io.mqlab.engine.run.Run;
import io.mqlab.engine.run.RunClock;
import io.mqlab.engine.run.ThreadSet;
import io.mqlab.engine.run.shard.Peers;
import io.mqlab.lab.cluster.Node;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.StressResult;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The instruments of one run, and the watch for reasons to end it early. */
public class WorkloadContext {
  private static final Duration SETTLE_TIME = Duration.ofSeconds(30);
  private static final Duration UNLIMITED = Duration.ofDays(365);

  public final Run run;
  public final ClusterUnderTest stage;
  public final Peers peers;
  public final RunClock clock;
  public final ThreadSet.Failure failure = new ThreadSet.Failure();
  public final Cancellation patience;
  final GaugeCollector resources;
  public final Meter meter;
  public final ClusterWatch watch;

  // What the broker has said that it removed messages by.
  public final Set<String> removalRules = new TreeSet<>();
  private final DiskGuard disks;
  private List<NodeTimeline> nodes = List.of();
  private Optional<String> cutShort = Optional.empty();

  public WorkloadContext(Run run, ClusterUnderTest cluster, Peers peers, DiskGuard disks) {
    Scenario scenario = run.scenario();
    this.run = run;
    this.stage = cluster;
    this.disks = disks;
    this.peers = peers;
    this.clock = new RunClock(run.clock());
    this.patience = new Cancellation(() -> abandoned().isPresent(), run.clock());
    this.resources = cluster.resources(run.clock());
    this.meter =
        new Meter(scenario, unconfirmed(cluster.session()), resources::read, clock, run.progress());
    this.watch = new ClusterWatch(cluster.leaders(), cluster.targets(), clock);
  }

  /** Waits until the clients are ready, sets the clock to zero and starts measuring. */
  public Monitors begin(BooleanSupplier ready) {
    // Looked at once beforehand, since the first look is slow and the start will not wait.
    watch.look();
    resources.read();
    peers.agreeOnStart(
        () -> {
          Optional<String> why = abandoned();
          if (why.isPresent()) {
            throw new CannotRunException("stopped before the load began: " + why.get() + ".");
          }
          return ready.getAsBoolean();
        },
        clock);
    // Rates are over the time since the last reading.
    resources.read();
    return new Monitors(this);
  }

  /** Ends the measuring, and gives the clients' side of the run once the evidence is in. */
  public Observations.ClientsSeen observe(
      Monitors monitors,
      long loadEndMs,
      Observations.Sending sending,
      Supplier<Evidence> evidence,
      List<FaultRecord> injected,
      @Nullable StressResult stress,
      @Nullable BacklogResult backlog,
      Observations.@Nullable Operations operations) {
    SavedMeasurements measured = monitors.finish();
    nodes = watch.timelines();
    long endMs = Math.max(clock.millis(), loadEndMs);
    return new Observations.ClientsSeen(
        monitors.start().toString(),
        new Phases(Math.min(measured.warmupEndMs(), loadEndMs), loadEndMs, endMs),
        measured,
        sending,
        evidence.get(),
        cutShort().map(run::scrub).orElse(null),
        FaultRecords.complete(run.scenario().faults(), injected, watch.upsets(), meter.outages()),
        stress,
        backlog,
        operations);
  }

  public Observations.ClusterSeen clusterSeen() {
    Session session = stage.session();
    Map<Advice.Anomaly, Advice.Cause> causes = new EnumMap<>(Advice.Anomaly.class);
    for (Advice.Anomaly anomaly : Advice.Anomaly.values()) {
      session
          .ability(Advice.class)
          .flatMap(it -> it.explain(anomaly))
          .ifPresent(cause -> causes.put(anomaly, cause));
    }
    Map<String, String> crashes = stage.crashes();
    crashes.replaceAll((node, complaint) -> run.scrub(complaint));
    return new Observations.ClusterSeen(
        session.client(),
        session.brokers(),
        watch.canSeeLeaders(),
        session.ability(Log.class).isPresent(),
        unconfirmed(session),
        nodes,
        crashes,
        List.copyOf(removalRules),
        causes);
  }

  private static boolean unconfirmed(Session session) {
    return session instanceof MessageSession messages && !messages.confirmsSends();
  }

  /** Waits for the condition, and returns false if the run must end first. */
  public boolean superviseUntil(BooleanSupplier done) {
    clock
        .after(UNLIMITED)
        .await(
            () -> {
              watch.refresh();
              cutShort =
                  cutShort
                      .or(this::abandoned)
                      .or(stage::lostHost)
                      .or(this::diskNearlyFull)
                      .or(peers::trouble);
              return cutShort.isPresent() || done.getAsBoolean();
            });
    return cutShort.isEmpty();
  }

  /** Waits until the schedule is over or the clients are done, and returns when the load ended. */
  public long awaitEndOfLoad(LoadSchedule schedule, BooleanSupplier clientsDone) {
    if (!superviseUntil(() -> clientsDone.getAsBoolean() || schedule.over())) {
      schedule.endNow();
      // One shard's trouble spoils the run, so it ends the load of all.
      cutShort.filter(own -> peers.trouble().isEmpty()).map(run::scrub).ifPresent(peers::complain);
    }
    long endNanos = schedule.endNanos(clock.nanos());
    // The last turn may be due a whole spacing before the end, and that time is load too.
    superviseUntil(new Deadline(clock, endNanos)::passed);
    meter.loadEnded();
    return Math.min(endNanos, clock.nanos()) / 1_000_000;
  }

  /** Whether anything has happened to the cluster, by mqlab's doing or not. */
  public boolean disturbed() {
    return run.scenario().faults().any() || !watch.upsets().isEmpty() || !stage.crashes().isEmpty();
  }

  /** What else to keep an eye on while the run goes on. */
  public void watchLog() {}

  /** Revives the nodes, and waits until they agree on leaders: a stale one gives stale answers. */
  public void heal() {
    stage.targets().nodes().forEach(Node::revive);
    long since = clock.millis();
    boolean repairable = !stage.targets().nodes().isEmpty();
    if (watch.canSeeLeaders()) {
      patience.await(
          SETTLE_TIME,
          () ->
              watch
                  .viewSince(since)
                  .filter(it -> repairable ? it.whole() : it.leader() != null)
                  .isPresent());
    }
  }

  public void cutShort(String why) {
    cutShort = cutShort.or(() -> Optional.of(why));
  }

  /** Why the run did not go as planned, if it did not. */
  public Optional<String> cutShort() {
    return cutShort.or(this::broken);
  }

  private Optional<String> diskNearlyFull() {
    return disks.check(
        run.scenario().sharesMachine()
            ? Map.of()
            : resources.diskReadings(run.scenario().startsCluster()));
  }

  Optional<String> abandoned() {
    return run.interrupted().getAsBoolean() ? Optional.of("it was interrupted") : broken();
  }

  private Optional<String> broken() {
    return failure.get().map(WorkloadContext::describe);
  }

  public static String describe(Throwable error) {
    String why =
        error instanceof MqlabException ? error.getMessage() : "mqlab failed with " + error;
    return String.valueOf(why).replaceFirst("\\.$", "");
  }
}
