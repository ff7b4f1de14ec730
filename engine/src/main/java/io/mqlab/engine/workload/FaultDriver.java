package io.mqlab.engine.workload;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.Run;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.ClusterWatch;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.lab.cluster.Node;
import io.mqlab.lab.fault.AppTargets;
import io.mqlab.lab.fault.ClientTargets;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.lab.fault.Nemesis;
import io.mqlab.lab.fault.RunHooks;
import io.mqlab.result.run.Failover;
import io.mqlab.result.run.FaultRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Runs the nemesis beside the load, and tells the rest of the run what it does. */
public final class FaultDriver implements RunHooks, AutoCloseable {
  private static final Duration HEAL_TIME = Duration.ofSeconds(60);
  private static final Duration FOR_WRITES_TO_RESUME = Duration.ofSeconds(20);
  private static final int WRITES_BEFORE_A_FAULT = 5;
  private static final int WRITES_AT_THE_END = 20;

  private final Run run;
  private final Clock clock;
  private final Notes notes;
  private final LoadSchedule schedule;
  private final ClusterWatch watch;
  private final Meter meter;
  private final ThreadSet thread;
  private Supplier<List<FaultRecord>> records = List::of;
  private LongSupplier writes = () -> 0;
  private volatile boolean over;
  private ClientTargets producers = ClientTargets.NONE;
  private ClientTargets consumers = ClientTargets.NONE;
  private Optional<AppTargets> app = Optional.empty();
  private List<? extends Node> usersNodes = List.of();

  /** Puts a fault's start or end among the clients' operations. */
  @FunctionalInterface
  public interface Notes {
    void fault(boolean started, String name, List<String> nodes);
  }

  public FaultDriver(WorkloadContext context, LoadSchedule schedule, Notes notes) {
    this.run = context.run();
    this.clock = context.clock();
    this.notes = notes;
    this.schedule = schedule;
    this.watch = context.watch();
    this.meter = context.meter();
    this.thread = new ThreadSet(context.supervisor().failure());
  }

  public void start(FaultTargets targets, ClientTargets producers, ClientTargets consumers) {
    this.producers = producers;
    this.consumers = consumers;
    start(targets, Duration.ZERO);
  }

  /** For a workload of operations, which counts those that succeed and show progress. */
  public void start(
      FaultTargets targets, ClientTargets writers, ClientTargets readers, LongSupplier writes) {
    this.writes = writes;
    start(targets, writers, readers);
  }

  /** For a run of the user's application, which first works undisturbed for so long. */
  public void start(FaultTargets targets, AppTargets app, Duration calm) {
    this.app = Optional.of(app);
    start(targets, calm);
  }

  private void start(FaultTargets targets, Duration calm) {
    Scenario scenario = run.scenario();
    usersNodes = scenario.startsCluster() ? List.of() : targets.nodes();
    if (scenario.faults().external()) {
      run.progress().note("Recording. Cause the failover now; Ctrl-C ends the run early.");
    } else if (scenario.faults().any()) {
      Nemesis nemesis =
          new Nemesis(
              scenario.faults(),
              scenario.cluster().timeouts(),
              scenario.seed(),
              targets,
              this,
              clock);
      records = nemesis::records;
      thread.start("nemesis", () -> nemesis.run(scenario.load().warmup().plus(calm).toMillis()));
    }
  }

  /** Complete once closed. */
  public List<FaultRecord> records() {
    return records.get();
  }

  /** Heals whatever is in force. */
  @Override
  public void close() {
    over = true;
    thread.awaitEnd(clock.after(HEAL_TIME));
  }

  @Override
  public Optional<Leaders.View> viewSince(long millis) {
    return watch.viewSince(millis);
  }

  @Override
  public List<Failover> failoversSince(long millis) {
    return watch.failoversSince(millis);
  }

  @Override
  public boolean canSeeLeaders() {
    return watch.canSeeLeaders();
  }

  @Override
  public Duration afterFailover() {
    return run.broker().afterFailover();
  }

  @Override
  public ClientTargets producers() {
    return producers;
  }

  @Override
  public ClientTargets consumers() {
    return consumers;
  }

  @Override
  public Optional<AppTargets> app() {
    return app;
  }

  @Override
  public boolean over() {
    return over;
  }

  @Override
  public boolean loadLastsUntil(long millis) {
    return schedule.plannedToLastUntil(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Override
  public void awaitWork() {
    if (!run.scenario().queues()) {
      awaitWrites(WRITES_BEFORE_A_FAULT);
    }
  }

  private void awaitWrites(int more) {
    long wanted = writes.getAsLong() + more;
    clock
        .after(run.scenario().drainTimeout())
        .atMost(FOR_WRITES_TO_RESUME)
        .await(() -> over || writes.getAsLong() >= wanted);
  }

  @Override
  public void releaseLoad(long notBeforeMillis) {
    // The load goes on until the producers show that they work again, if they ever do.
    long healedMs = clock.millis();
    if (run.scenario().queues()) {
      clock
          .after(run.scenario().drainTimeout())
          .await(() -> over || meter.recoveredSince(healedMs));
    } else {
      awaitWrites(WRITES_AT_THE_END);
    }
    schedule.release(TimeUnit.MILLISECONDS.toNanos(notBeforeMillis));
  }

  @Override
  public void faultStarted(FaultKind kind, List<String> nodes) {
    // A timeline's next step does not wait for a recovery.
    for (Node node : usersNodes) {
      if (node.state() == Node.State.CRASHED) {
        throw new CannotRunException(
            node.name() + " did not come back, so mqlab injected no more faults.");
      }
    }
    notes.fault(true, kind.name(), nodes);
    watch.partitioned(kind.needs(FaultKind.Need.PARTITION) ? nodes : List.of(), true);
  }

  @Override
  public void faultEnded(FaultKind kind, List<String> nodes) {
    notes.fault(false, kind.name(), nodes);
    watch.partitioned(kind.needs(FaultKind.Need.PARTITION) ? nodes : List.of(), false);
  }

  @Override
  public void notRecovered(FaultKind kind) {
    if (!run.scenario().startsCluster()) {
      throw new CannotRunException(
          "your cluster did not recover from " + kind + ", so mqlab injected no more faults.");
    }
  }

  @Override
  public void announce(String event) {
    run.progress().note("At " + Words.seconds(clock.millis()) + ", " + event);
  }
}
