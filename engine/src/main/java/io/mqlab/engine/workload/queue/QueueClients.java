package io.mqlab.engine.workload.queue;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Log;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.LogWatch;
import io.mqlab.engine.record.HistoryRecorder;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.run.Run;
import io.mqlab.engine.run.shard.Peers;
import io.mqlab.engine.workload.StallDetector;
import io.mqlab.engine.workload.WorkloadContext;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A rig with producers, consumers and a recorder of their messages. */
public final class QueueClients extends WorkloadContext implements AutoCloseable {
  private static final Duration LONGEST_USUAL_FAULT = Duration.ofSeconds(90);
  // No broker restarts in less.
  private static final Duration SUSPECT_OUTAGE = Duration.ofSeconds(3);

  final Senders senders;
  final Receivers receivers;
  final ClientContext wiring;
  final Optional<LogWatch> logWatch;

  public QueueClients(
      Run run, ClusterUnderTest cluster, Peers peers, Payloads payloads, DiskGuard disks) {
    super(run, cluster, peers, disks);
    Load load = run.scenario().load();
    Optional<Log> log = cluster.session().ability(Log.class);
    this.logWatch = log.map(it -> new LogWatch(it, payloads.longest(), run.clock()));
    Recorder recorder =
        run.scenario().mode() == Mode.VERIFY
            ? new HistoryRecorder(
                load.producers(), load.consumers(), log.isPresent(), run.folder().history(), clock)
            : peers.ledger(RunPlan.of(run.resolved()), run.folder());
    this.wiring = new ClientContext(run.scenario(), run.id(), payloads, recorder, clock);
    this.senders = new Senders(wiring, cluster.messages(), failure);
    this.receivers = new Receivers(wiring, cluster.messages(), meter, failure);
  }

  @Override
  public boolean disturbed() {
    return super.disturbed() || peers.disturbed() || meter.sawTrouble(SUSPECT_OUTAGE);
  }

  @Override
  public void watchLog() {
    logWatch.ifPresent(LogWatch::look);
  }

  /**
   * A load with no duration would wait out every message on a dead broker, so this cuts it short.
   */
  Runnable progressCheck() {
    Scenario scenario = run.scenario();
    Load load = scenario.load();
    if (load.duration().isPresent()) {
      return () -> {};
    }
    Duration spacing =
        Duration.ofMillis(
            (long)
                (1000.0
                    * peers.shard().count()
                    / load.ratePerSecond().orElse(Double.POSITIVE_INFINITY)));
    Duration fault =
        scenario.faults().any()
            ? scenario.faults().duration().orElse(LONGEST_USUAL_FAULT)
            : Duration.ZERO;
    Duration limit = scenario.drainTimeout().plus(spacing).plus(fault);
    StallDetector stall =
        new StallDetector(meter::acknowledgedByLastTick, limit.plusSeconds(1), clock);
    return () -> {
      if (stall.tooLong()) {
        cutShort("nothing was acknowledged for " + Words.seconds(limit.toMillis()));
      }
    };
  }

  /** Starts this shard's own consumers, or else those of all the others. */
  void startConsumers(boolean own) {
    Load load = run.scenario().load();
    receivers.start(it -> peers.shard().members(load, it.group()).contains(it.member()) == own);
  }

  boolean everyGroup(IntPredicate condition) {
    return IntStream.range(0, run.scenario().load().readingGroups()).allMatch(condition);
  }

  @Override
  public void close() {
    try (Recorder recorder = wiring.recorder();
        receivers) {
      senders.close();
    }
  }
}
