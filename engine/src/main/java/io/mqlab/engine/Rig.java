package io.mqlab.engine;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Log;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Session;
import io.mqlab.api.result.BacklogResult;
import io.mqlab.api.result.FaultRecord;
import io.mqlab.api.result.NodeTimeline;
import io.mqlab.api.result.Phases;
import io.mqlab.api.result.StressResult;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.load.Schedule;
import io.mqlab.engine.measure.ClusterWatch;
import io.mqlab.engine.measure.DiskGuard;
import io.mqlab.engine.measure.Meter;
import io.mqlab.engine.measure.Resources;
import io.mqlab.engine.measure.SavedMeasurements;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.FaultRecords;
import io.mqlab.engine.record.Observations;
import io.mqlab.lab.cluster.Node;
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
sealed class Rig permits QueueRig {
  private static final Duration SETTLE_TIME = Duration.ofSeconds(30);
  private static final Duration UNLIMITED = Duration.ofDays(365);

  final Run run;
  final Stage stage;
  final Peers peers;
  final RunClock clock;
  final Threads.Failure failure = new Threads.Failure();
  final Patience patience;
  final Resources resources;
  final Meter meter;
  final ClusterWatch watch;

  // What the broker has said that it removed messages by.
  final Set<String> removalRules = new TreeSet<>();
  private final DiskGuard disks;
  private List<NodeTimeline> nodes = List.of();
  private Optional<String> cutShort = Optional.empty();

  Rig(Run run, Stage stage, Peers peers, DiskGuard disks) {
    Scenario scenario = run.scenario();
    this.run = run;
    this.stage = stage;
    this.disks = disks;
    this.peers = peers;
    this.clock = new RunClock(run.clock());
    this.patience = new Patience(() -> abandoned().isPresent(), run.clock());
    this.resources = stage.resources(run.clock());
    this.meter = new Meter(scenario, resources::read, clock, run.progress());
    this.watch = new ClusterWatch(stage.leaders(), stage.targets(), clock);
  }

  /** Waits until the clients are ready, sets the clock to zero and starts measuring. */
  Monitors begin(BooleanSupplier ready) {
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
  Observations.ClientsSeen observe(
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

  Observations.ClusterSeen clusterSeen() {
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
        session instanceof MessageSession messages && !messages.confirmsSends(),
        nodes,
        crashes,
        List.copyOf(removalRules),
        causes);
  }

  /** Waits for the condition, and returns false if the run must end first. */
  boolean superviseUntil(BooleanSupplier done) {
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
  long awaitEndOfLoad(Schedule schedule, BooleanSupplier clientsDone) {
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
  boolean disturbed() {
    return run.scenario().faults().any() || !watch.upsets().isEmpty() || !stage.crashes().isEmpty();
  }

  /** What else to keep an eye on while the run goes on. */
  void watchLog() {}

  /** Revives the nodes, and waits until they agree on leaders: a stale one gives stale answers. */
  void heal() {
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

  void cutShort(String why) {
    cutShort = cutShort.or(() -> Optional.of(why));
  }

  /** Why the run did not go as planned, if it did not. */
  Optional<String> cutShort() {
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
    return failure.get().map(Rig::describe);
  }

  static String describe(Throwable error) {
    String why =
        error instanceof MqlabException ? error.getMessage() : "mqlab failed with " + error;
    return String.valueOf(why).replaceFirst("\\.$", "");
  }
}
